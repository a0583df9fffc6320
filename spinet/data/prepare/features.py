"""The features of a training set, and their preparation, which is stored with the model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from spinet.core.arrays import Floats
from spinet.core.errors import InvalidInputError, listing, quoted
from spinet.core.notices import Notice
from spinet.data.prepare.encoders import Number, OneHot, Words, check_magnitude, not_numbers
from spinet.data.prepare.roles import is_date, is_empty, is_identifier, leave_out
from spinet.data.table import Column, Table, stack

_LARGEST_PLAIN = 2.0**53  # beyond it, a whole number is an ID that would lose digits
_MOST_MIXED_LEVELS = 12  # so few numbers and words together are categories, such as 1, 2, 3, "4+"


@dataclass(frozen=True, eq=False)
class Preparation:
    encoders: list[Number | OneHot | Words]

    @staticmethod
    def fit(columns: Sequence[Column]) -> "Preparation":
        return Preparation([_encoder_for(column).fit(column) for column in columns])

    @cached_property
    def names(self) -> list[str]:
        return [encoder.name for encoder in self.encoders]

    def plain_numbers(self, rows: list[Any]) -> Floats | None:
        """The rows' features, if they are just the rows. A table of them takes far longer."""
        if not self._only_numbers:
            return None
        if all(type(row) is dict and len(row) == len(self.names) for row in rows):
            rows = [list(map(row.get, self.names)) for row in rows]
        for row in rows:
            if type(row) is not list or len(row) != len(self.names):
                return None
            if not {float, int}.issuperset(map(type, row)):
                return None
        try:
            numbers = np.array(rows, float)
        except OverflowError:
            return None
        return numbers if np.abs(numbers).max() < _LARGEST_PLAIN else None

    @cached_property
    def _only_numbers(self) -> bool:
        return all(isinstance(encoder, Number) for encoder in self.encoders)

    def encode(self, columns: Sequence[Column]) -> sparse.csr_array:
        """`columns` are in the order of `names`."""
        pairs = list(zip(self.encoders, columns, strict=True))
        numbers = [e.encode(column) for e, column in pairs if isinstance(e, Number)]
        blocks = [e.encode(column) for e, column in pairs if not isinstance(e, Number)]
        if not blocks:
            return stack(numbers)
        # A column of zeros first, since constant categories alone would leave no feature at all.
        first = stack(numbers).tocsc() if numbers else sparse.csc_array((columns[0].n_rows, 1))
        return sparse.hstack([first, *blocks], format="csc").tocsr()

    def notices(self, columns: Sequence[Column], *, training: bool) -> list[Notice]:
        """What `encode` does to these columns, other than copy numbers."""
        pairs = list(zip(self.encoders, columns, strict=True))
        categories = [(e, column) for e, column in pairs if isinstance(e, OneHot)]
        found: dict[tuple[str, str], Sequence[object]] = {
            ("imputed", "Missing numbers became the training median in {}."): [
                e.name for e, column in pairs if isinstance(e, Number) and column.n_missing
            ],
            ("imputed", "Missing values count as no category, or no words, in {}."): [
                e.name for e, column in pairs if not isinstance(e, Number) and column.n_missing
            ],
            ("unknown-categories", "These were not in training, and count as missing: {}."): [
                (e.name, level) for e, column in categories for level in e.unknown(column)
            ],
        }
        if training:
            found["one-hot", "These features were one-hot encoded: {}."] = [
                e.name for e, _ in categories
            ]
            found["tf-idf", "These features were split into words, weighted by TF-IDF: {}."] = [
                e.name for e, _ in pairs if isinstance(e, Words)
            ]
        return [
            Notice(code, message.format(listing(subjects, 30)))
            for (code, message), subjects in found.items()
            if subjects
        ]


def select_features(
    table: Table, features: Sequence[str] | None, exclude: Sequence[str], labels: Sequence[str]
) -> tuple[list[Column], list[Notice]]:
    """By default, every column that is no label and can tell something about one."""
    unwanted = {column.name for column in table.select(exclude, "/exclude")} | set(labels)
    if features is None:
        declared = set(table.labels or [])
        tests = {
            "are labels by the file's own account": lambda column: column.name in declared,
            "have no values": is_empty,
            "hold dates": is_date,
            "look like IDs or row names": is_identifier,
        }
        columns, notices = leave_out([c for c in table.columns if c.name not in unwanted], tests)
    else:
        listed, notices = table.select(features, "/features"), []
        if both := [column.name for column in listed if column.name in labels]:
            message = f"{quoted(both[0])} is a label, so it cannot also be a feature."
            raise InvalidInputError(message, "/features")
        columns = [column for column in listed if column.name not in unwanted]
    if not columns:
        reasons = " ".join(notice.message for notice in notices)
        message = f"No feature is left to learn from. {reasons} Name some in `features`."
        raise InvalidInputError(" ".join(message.split()), "/features")
    for column in columns:
        check_magnitude(column)
        if column.n_levels > _MOST_MIXED_LEVELS and (words := column.stray_words()):
            raise not_numbers(column.name, words)
    return columns, notices


def _encoder_for(column: Column) -> type[Number] | type[OneHot] | type[Words]:
    if column.categories is None:
        return Number
    return Words if column.is_prose else OneHot
