"""A column of text: its words, and the runs of characters within them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress, pairwise
from typing import ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from spinet.core.arrays import Floats
from spinet.data.features.embedding import Embedding
from spinet.data.features.kind import Remark, remarks_on_gaps
from spinet.data.table import Column
from spinet.data.table.values import as_text, fold

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # in Chinese and Japanese, each character is a word
_GRAM_SIZES = range(2, 6)
_LAST_MARK = 0x1F000
_MOST_WORDS, _MOST_GRAMS = 50_000, 60_000
_MANY_ROWS = 200  # from here on, a term in one row alone is dropped
_LONG_TEXT = 1000  # characters. Runs of characters then cost much, and add nothing.
_LEAST_KNOWN = 0.3  # of the runs of characters, in a text with no known word


@cache
def word_pattern() -> re.Pattern[str]:
    """A run of letters with their combining marks, or any other sign, such as an emoji."""
    marks = "".join(c for c in map(chr, range(_LAST_MARK)) if unicodedata.category(c)[0] == "M")
    return re.compile(rf"(?:[^\W{_UNSPACED}]|(?<=\w)[{marks}]+)+|[^\s{marks}]")


def words_and_pairs(text: str) -> list[str]:
    words = word_pattern().findall(fold(text))
    return words + [f"{first} {second}" for first, second in pairwise(words)]


def grams(chunk: str) -> list[str]:
    """List the runs of characters in a piece of text between spaces."""
    padded = f" {chunk} "
    return [padded[at : at + size] for size in _GRAM_SIZES for at in range(len(padded) - size + 1)]


def count_words(
    texts: Sequence[str], vocabulary: dict[str, int] | None = None
) -> tuple[sparse.csr_array, list[str]]:
    return _count(texts, words_and_pairs, vocabulary)


def count_grams(
    texts: Sequence[str], vocabulary: dict[str, int] | None = None
) -> tuple[sparse.csr_array, list[str]]:
    """Each distinct chunk is cut up only once."""
    by_chunk, chunks = _count(texts, lambda text: fold(text).split(), None)
    of_chunks, terms = _count(chunks, grams, vocabulary)
    return by_chunk @ of_chunks, terms


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """TF-IDF with a logarithmic term frequency, at unit length."""

    terms: list[str]
    rarities: Floats  # each term's inverse document frequency

    @staticmethod
    def of(counts: sparse.csr_array, terms: list[str], least_rows: int, most: int) -> "Vocabulary":
        n_rows = np.bincount(counts.indices, minlength=len(terms))
        commonest = np.argsort(-n_rows, kind="stable")[: min(most, np.sum(n_rows >= least_rows))]
        rarities = 1 + np.log((1 + counts.shape[0]) / (1 + n_rows[commonest]))
        return Vocabulary([terms[at] for at in commonest], rarities)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {term: at for at, term in enumerate(self.terms)}

    def weighted(self, counts: sparse.csr_array) -> sparse.csr_array:
        if counts.nnz:
            counts.data = (1 + np.log(counts.data)) * self.rarities[counts.indices]
            counts = normalize(counts, copy=False)
        return counts


def _count(
    texts: Sequence[str], split: Callable[[str], Iterable[str]], known: dict[str, int] | None
) -> tuple[sparse.csr_array, list[str]]:
    """The counts of the `known` terms, or else of all terms, and then also their list."""
    positions: dict[str, int] = {} if known is None else known
    columns, starts = [], [0]
    for text in texts:
        if known is None:
            columns += [positions.setdefault(term, len(positions)) for term in split(text)]
        else:
            columns += [known[term] for term in split(text) if term in known]
        starts.append(len(columns))
    layout = np.ones(len(columns)), np.array(columns, np.int32), np.array(starts, np.int32)
    counts = sparse.csr_array(layout, shape=(len(texts), len(positions)))
    counts.sum_duplicates()
    return counts, list(positions) if known is None else []


@dataclass(frozen=True, eq=False)
class Text:
    """Words and pairs of words, and runs of characters, each at unit length."""

    name: str
    words: Vocabulary
    grams: Vocabulary
    embedding: Embedding | None = None

    kind: ClassVar[str] = "text"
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
            remarks.append(Remark("unknown-text", wording, (self.name, n_unknown), "warning"))
        return remarks

    def _is_unknown(self, text: str) -> bool:
        """Punctuation and pairs of letters occur in any text, so they do not count as known."""
        words = (match[0] for match in word_pattern().finditer(text))
        if any(word in self.words.positions and not _is_punctuation(word) for word in words):
            return False
        runs = [run for chunk in text.split() for run in grams(chunk) if len(run.strip()) > 2]
        return sum(run in self.grams.positions for run in runs) <= _LEAST_KNOWN * len(runs)


def _is_punctuation(word: str) -> bool:
    return unicodedata.category(word[0]).startswith("P")
