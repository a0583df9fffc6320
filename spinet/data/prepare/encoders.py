"""Turn one column into numeric features. Each encoder learns from training values alone."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from spinet.core.arrays import Floats
from spinet.core.errors import InvalidInputError, listing, quoted
from spinet.data.table import Column, Value
from spinet.data.table.column import WORD
from spinet.data.table.values import Lookup, as_text, fold, polarity, sort_key

MAX_WORDS = 50_000
_LARGEST = 1e100  # its square must still add up to a finite sum


@dataclass(frozen=True, eq=False)
class Number:
    """A number as it is. A missing one becomes the training median."""

    name: str
    fill: float

    @staticmethod
    def fit(column: Column) -> "Number":
        return Number(column.name, column.median() if column.n_levels else 0.0)

    def encode(self, column: Column) -> Column:
        if column.categories is not None:
            numbers = [polarity(v) if isinstance(v, str) else v for v in column.levels]
            if None in numbers:
                words = [v for v, n in zip(column.levels, numbers, strict=True) if n is None]
                raise not_numbers(self.name, words)
            column = column.recode(np.array(numbers, float))
        check_magnitude(column)
        if not np.isnan(column.cells).any():
            return column
        return column.recode(np.array(column.levels, float), missing=self.fill)


@dataclass(frozen=True, eq=False)
class OneHot:
    """A feature per level. A missing or unknown value has none of them.

    A level that most rows have gets no feature, which keeps sparse data sparse.
    """

    name: str
    levels: list[Value]
    has_default: bool  # the last level is that commonest one

    @staticmethod
    def fit(column: Column) -> "OneHot":
        counts = dict(zip(column.levels, column.counts, strict=True))
        levels = sorted(counts, key=lambda level: (counts[level], sort_key(level)))
        has_default = bool(levels) and 2 * counts[levels[-1]] >= column.counts.sum()
        return OneHot(column.name, levels, bool(has_default))

    def encode(self, column: Column) -> sparse.csc_array:
        width = len(self.levels) - self.has_default
        found = [self._lookup(level) for level in column.levels]
        slots = column.recode([0 if at is None or at == width else at + 1 for at in found], 0)
        entries = (np.ones(len(slots.rows)), (slots.rows, slots.cells.astype(np.int32) - 1))
        return sparse.csc_array(entries, shape=(column.n_rows, width))

    def unknown(self, column: Column) -> list[Value]:
        return [level for level in column.levels if self._lookup(level) is None]

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self.levels)


@dataclass(frozen=True, eq=False)
class Words:
    """TF-IDF with a logarithmic term frequency, at unit length."""

    name: str
    vocabulary: list[str]
    rarities: Floats

    @staticmethod
    def fit(column: Column) -> "Words":
        uses: Counter[str] = Counter()
        for level, count in zip(column.levels, column.counts.tolist(), strict=True):
            uses.update(dict.fromkeys(_words(level), count))
        vocabulary = sorted(sorted(uses, key=lambda word: (-uses[word], word))[:MAX_WORDS])
        in_rows = np.array([uses[word] for word in vocabulary], float)
        return Words(column.name, vocabulary, np.log((1 + column.n_rows) / (1 + in_rows)) + 1)

    def encode(self, column: Column) -> sparse.csc_array:
        slots = [[self._slots[w] for w in _words(v) if w in self._slots] for v in column.levels]
        starts = np.cumsum([0, *map(len, slots), 0])  # the last text is the missing one
        indices = np.array([slot for text in slots for slot in text], np.int32)
        shape = (column.n_levels + 1, len(self.vocabulary))
        texts = sparse.csr_array((np.ones(len(indices)), indices, starts), shape=shape)
        texts.sum_duplicates()
        texts.data = (1 + np.log(texts.data)) * self.rarities[texts.indices]
        return (normalize(texts) if texts.nnz else texts)[column.positions()].tocsc()

    @cached_property
    def _slots(self) -> dict[str, int]:
        return {word: slot for slot, word in enumerate(self.vocabulary)}


def check_magnitude(column: Column) -> None:
    if np.any(np.abs(column.cells) >= _LARGEST):
        message = f"Feature {quoted(column.name)} has a number beyond {_LARGEST:g}. Rescale it."
        raise InvalidInputError(message)


def not_numbers(name: str, words: list[str] | list[Value]) -> InvalidInputError:
    return InvalidInputError(
        f"Feature {quoted(name)} holds numbers, but also {listing(words)}. Correct those, or "
        "if they mean missing, use null or upload with `missing_values`."
    )


def _words(value: Value) -> list[str]:
    return WORD.findall(fold(as_text(value)))
