"""A column of text as single words. Stored classifiers that use it keep their answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from scipy import sparse

from spinet.core.arrays import Floats
from spinet.data.features.kind import Remark, remarks_on_gaps
from spinet.data.features.omissions import Omissions
from spinet.data.features.text import Vocabulary, count_terms
from spinet.data.table import Column
from spinet.data.table.column import WORD
from spinet.data.table.values import as_text, fold


@dataclass(frozen=True, eq=False)
class Words:
    """TF-IDF with a logarithmic term frequency, at unit length."""

    name: str
    vocabulary: list[str]
    rarities: Floats  # each word's inverse document frequency

    takes_numbers: ClassVar[bool] = False

    def encode(self, column: Column) -> sparse.csc_array:
        distinct = self._weighting.weighted(*_count_words([*map(as_text, column.levels), ""]))
        return sparse.csc_array(distinct[column.positions()])

    def encode_omissions(self, omissions: Omissions) -> sparse.csr_array:
        return self._weighting.without_each(omissions, _count_words)

    def remarks(self, column: Column, *, training: bool) -> list[Remark]:
        return remarks_on_gaps(column)

    @cached_property
    def _weighting(self) -> Vocabulary:
        return Vocabulary(self.vocabulary, self.rarities)


def _count_words(texts: Sequence[str]) -> tuple[sparse.csr_array, list[str]]:
    return count_terms(texts, lambda text: WORD.findall(fold(text)))
