"""A column of text."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from spinet.core.arrays import Floats
from spinet.data.features.kind import Remark, remarks_on_gaps
from spinet.data.table import Column, Value
from spinet.data.table.column import WORD
from spinet.data.table.values import as_text, fold

MAX_WORDS = 50_000


@dataclass(frozen=True, eq=False)
class Words:
    """TF-IDF with a logarithmic term frequency, at unit length."""

    name: str
    vocabulary: list[str]
    rarities: Floats  # each word's inverse document frequency

    takes_numbers: ClassVar[bool] = False

    @classmethod
    def suits(cls, column: Column) -> bool:
        return column.is_prose

    @classmethod
    def fit(cls, column: Column) -> Self:
        texts = list(map(_text, column.values()))
        if not any(map(_words, texts)):
            return cls(column.name, [], np.zeros(0))
        # With `binary`, the words that are kept are those in the most rows.
        fitted = TfidfVectorizer(analyzer=_words, binary=True, max_features=MAX_WORDS).fit(texts)
        return cls(column.name, fitted.get_feature_names_out().tolist(), fitted.idf_)

    def encode(self, column: Column) -> sparse.csc_array:
        if not self.vocabulary:
            return sparse.csc_array((column.n_rows, 0))
        distinct = self._vectoriser.transform(map(_text, [*column.levels, None]))
        return sparse.csc_array(distinct[column.positions()])

    def remarks(self, column: Column, *, training: bool) -> list[Remark]:
        remarks = remarks_on_gaps(column)
        if training:
            wording = "These features were split into words, weighted by TF-IDF: {}."
            remarks.append(Remark("tf-idf", wording, self.name))
        elif n_unknown := sum(
            compress(column.counts.tolist(), map(self._is_unknown, column.levels))
        ):
            wording = (
                "Some texts hold no word from training, so their answers ignore them (column, "
                "rows): {}. Check their language and their column."
            )
            remarks.append(Remark("unknown-text", wording, (self.name, n_unknown)))
        return remarks

    def _is_unknown(self, value: Value) -> bool:
        return not any(word[0] in self._known for word in WORD.finditer(fold(_text(value))))

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(self.vocabulary)

    @cached_property
    def _vectoriser(self) -> TfidfVectorizer:
        vectoriser = TfidfVectorizer(analyzer=_words, vocabulary=self.vocabulary, sublinear_tf=True)
        vectoriser.idf_ = self.rarities
        return vectoriser


def _text(value: Value | None) -> str:
    return "" if value is None else as_text(value)


def _words(text: str) -> list[str]:
    return WORD.findall(fold(text))
