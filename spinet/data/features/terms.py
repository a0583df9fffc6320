"""A text's words, and the runs of characters within them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from spinet.core.arrays import Floats
from spinet.data.table.values import fold

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # in Chinese and Japanese, each character is a word
_GRAM_SIZES = range(2, 6)
_LAST_MARK = 0x1F000


@cache
def word_pattern() -> re.Pattern[str]:
    """A run of letters with their combining marks, or any other sign, such as an emoji."""
    marks = "".join(c for c in map(chr, range(_LAST_MARK)) if unicodedata.category(c)[0] == "M")
    return re.compile(rf"(?:[^\W{_UNSPACED}]|(?<=\w)[{marks}]+)+|[^\s{marks}]")


def words_and_pairs(text: str) -> list[str]:
    words = word_pattern().findall(fold(text))
    return words + [f"{first} {second}" for first, second in pairwise(words)]


def grams(chunk: str) -> list[str]:
    """Of a piece of text between spaces."""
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
