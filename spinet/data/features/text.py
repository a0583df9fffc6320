"""A column of text."""

import unicodedata
from dataclasses import dataclass
from itertools import compress
from typing import ClassVar, Self

import numpy as np
from scipy import sparse

from spinet.data.features.embedding import Embedding
from spinet.data.features.kind import Remark, remarks_on_gaps
from spinet.data.features.terms import Vocabulary, count_grams, count_words, grams, word_pattern
from spinet.data.table import Column
from spinet.data.table.values import as_text, fold

_MOST_WORDS, _MOST_GRAMS = 50_000, 60_000
_MANY_ROWS = 200  # from here on, a term in one row alone is dropped
_LONG_TEXT = 1000  # characters. Runs of characters then cost much, and add nothing.
_LEAST_KNOWN = 0.3  # of the runs of characters, in a text with no known word


@dataclass(frozen=True, eq=False)
class Text:
    """Words and pairs of words, and runs of characters, each at unit length."""

    name: str
    words: Vocabulary
    grams: Vocabulary
    embedding: Embedding | None = None

    takes_numbers: ClassVar[bool] = False

    @classmethod
    def suits(cls, column: Column) -> bool:
        return column.is_prose

    @classmethod
    def fit(cls, column: Column) -> Self:
        texts = [as_text(value) for value in column.values() if value is not None]
        least = 2 if len(texts) >= _MANY_ROWS else 1
        short = texts if np.median([len(text) for text in texts]) < _LONG_TEXT else []
        words = Vocabulary.of(*count_words(texts), least, _MOST_WORDS)
        return cls(column.name, words, Vocabulary.of(*count_grams(short), least, _MOST_GRAMS))

    def encode(self, column: Column) -> sparse.csc_array:
        texts = [*map(as_text, column.levels), ""]
        parts = [self.words.weighted(count_words(texts, self.words.positions)[0])]
        if self.grams.terms:
            parts.append(self.grams.weighted(count_grams(texts, self.grams.positions)[0]))
        if self.embedding:
            parts.append(sparse.csr_array(self.embedding(texts)))
        return sparse.csc_array(sparse.hstack(parts, format="csr")[column.positions()])

    def remarks(self, column: Column, *, training: bool) -> list[Remark]:
        remarks = remarks_on_gaps(column)
        if training:
            wording = "These were split into words and runs of characters, weighted by TF-IDF: {}."
            return [*remarks, Remark("tf-idf", wording, self.name)]
        is_unknown = (self._is_unknown(fold(as_text(level))) for level in column.levels)
        if n_unknown := sum(compress(column.counts.tolist(), is_unknown)):
            wording = (
                "Some texts hold nothing from training, so their answers say little (column, "
                "rows): {}. Check their language and their column."
            )
            remarks.append(Remark("unknown-text", wording, (self.name, n_unknown)))
        return remarks

    def _is_unknown(self, text: str) -> bool:
        """Punctuation and pairs of letters occur in any text, so they do not count as known."""
        words = (match[0] for match in word_pattern().finditer(text))
        if any(word in self.words.positions and not _is_punctuation(word) for word in words):
            return False
        runs = [own for chunk in text.split() for own in grams(chunk) if len(own.strip()) > 2]
        return sum(own in self.grams.positions for own in runs) <= _LEAST_KNOWN * len(runs)


def _is_punctuation(word: str) -> bool:
    return unicodedata.category(word[0]).startswith("P")
