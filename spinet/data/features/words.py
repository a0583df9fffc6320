"""A column of text as single words. Stored classifiers that use it keep their answers."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from spinet.core.arrays import Floats
from spinet.data.features.kind import Remark, remarks_on_gaps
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
        if not self.vocabulary:
            return sparse.csc_array((column.n_rows, 0))
        distinct = self._vectoriser.transform([*map(as_text, column.levels), ""])
        return sparse.csc_array(distinct[column.positions()])

    def remarks(self, column: Column, *, training: bool) -> list[Remark]:
        return remarks_on_gaps(column)

    @cached_property
    def _vectoriser(self) -> TfidfVectorizer:
        vectoriser = TfidfVectorizer(analyzer=_words, vocabulary=self.vocabulary, sublinear_tf=True)
        vectoriser.idf_ = self.rarities
        return vectoriser


def _words(text: str) -> list[str]:
    return WORD.findall(fold(text))
