"""How a training set's columns become one matrix. It is stored with the model."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from scipy import sparse

from spinet.core.errors import listing
from spinet.core.notices import Notice
from spinet.data.features.embedding import Embedding
from spinet.data.features.kind import Encoder, Kind
from spinet.data.features.registry import FEATURE_KINDS
from spinet.data.features.text import Text
from spinet.data.table import Column, stack


@dataclass(frozen=True, eq=False)
class Preparation:
    encoders: list[Encoder]

    @staticmethod
    def fit(columns: Sequence[Column], embedding: Embedding | None = None) -> "Preparation":
        encoders: list[Encoder] = [kind_of(column).fit(column) for column in columns]
        return Preparation(
            [
                replace(encoder, embedding=embedding) if isinstance(encoder, Text) else encoder
                for encoder in encoders
            ]
        )

    @property
    def embedding(self) -> Embedding | None:
        return next(
            (encoder.embedding for encoder in self.encoders if isinstance(encoder, Text)), None
        )

    @cached_property
    def names(self) -> list[str]:
        return [encoder.name for encoder in self.encoders]

    def encode(self, columns: Sequence[Column]) -> sparse.csr_array:
        """`columns` are in the order of `names`. Single features come before the blocks."""
        parts = [
            encoder.encode(column) for encoder, column in zip(self.encoders, columns, strict=True)
        ]
        numbers = [part for part in parts if isinstance(part, Column)]
        blocks = [part for part in parts if not isinstance(part, Column)]
        if not blocks:
            return stack(numbers)
        # A column of zeros first, since constant categories alone would leave no feature at all.
        first = stack(numbers).tocsc() if numbers else sparse.csc_array((columns[0].n_rows, 1))
        return sparse.hstack([first, *blocks], format="csc").tocsr()

    def check(self, columns: Sequence[Column]) -> None:
        """Refuse what `encode` would, without the slow work on texts."""
        for encoder, column in zip(self.encoders, columns, strict=True):
            if not isinstance(encoder, Text):
                encoder.encode(column)
            elif encoder.embedding:
                encoder.embedding.encoder()

    def notices(self, columns: Sequence[Column], *, training: bool) -> list[Notice]:
        """What `encode` does to these columns, other than copy numbers."""
        subjects = defaultdict(list)
        for encoder, column in zip(self.encoders, columns, strict=True):
            for remark in encoder.remarks(column, training=training):
                subjects[remark.code, remark.wording, remark.severity].append(remark.subject)
        return [
            Notice(code, wording.format(listing(listed, 30)), severity)
            for (code, wording, severity), listed in subjects.items()
        ]


def kind_of(column: Column) -> type[Kind]:
    return next(kind for kind in FEATURE_KINDS if kind.suits(column))
