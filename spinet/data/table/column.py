"""One column. Every column is held sparsely, so dense and sparse files share all later code."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np

from spinet.core.arrays import Flags, Floats, Integers
from spinet.data.table.values import Value

Kind = Literal["binary", "numeric", "category", "text", "constant", "empty"]

# Chinese and Japanese are written without spaces, so there each character counts as a word.
WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")
_SPACED_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\s\u3040-\u30ff\u3400-\u9fff]+")


@dataclass(frozen=True, eq=False)
class Column:
    """A cell is a number, or with `categories` a position in that list. NaN is missing."""

    name: str
    n_rows: int
    rows: Integers  # where the cells are not 0, in rising order
    cells: Floats
    categories: list[Value] | None = None
    value_labels: dict[float, str] = field(default_factory=dict)  # as in SPSS and Stata
    unnamed: bool = False  # the header left it blank

    @staticmethod
    def from_cells(name: str, cells: Floats, categories: list[Value] | None = None) -> "Column":
        is_stored = cells != 0
        if is_stored.all():
            return Column(name, len(cells), _every_row(len(cells)), cells, categories)
        rows = np.flatnonzero(is_stored)
        return Column(name, len(cells), rows.astype(np.int32), cells[rows], categories)

    @cached_property
    def levels(self) -> list[Value]:
        """The distinct values that occur, without the missing one."""
        if self.categories is None:
            return list(self._distinct_and_counts[0].tolist())
        return [self.categories[cell] for cell in self._distinct_and_counts[0].astype(int).tolist()]

    @property
    def counts(self) -> Integers:
        """How often each level occurs."""
        return self._distinct_and_counts[1]

    @property
    def n_levels(self) -> int:
        return len(self.counts)

    @property
    def n_missing(self) -> int:
        return int(np.count_nonzero(np.isnan(self.cells)))

    def median(self) -> float:
        """The lower median of a column of numbers, without making a list of its `levels`."""
        distinct, counts = self._distinct_and_counts
        return float(distinct[np.searchsorted(np.cumsum(counts), counts.sum() / 2)])

    def has_more_levels_than(self, count: int) -> bool:
        """The first cells often tell, which saves sorting them all."""
        return len(np.unique(self.cells[: 10 * count])) > count + 1 or self.n_levels > count

    @cached_property
    def kind(self) -> Kind:
        if not self.has_more_levels_than(2):
            few: tuple[Kind, ...] = ("empty", "constant", "binary")
            return few[self.n_levels]
        if self.categories is None:
            return "numeric"
        mostly_distinct = 2 * self.n_levels > self.counts.sum()
        return "text" if self.is_prose or (mostly_distinct and self.n_levels > 20) else "category"

    @cached_property
    def is_prose(self) -> bool:
        """Whether the values are phrases to split into words, and not names of categories."""
        if self.categories is None or self.n_levels <= 2:
            return False
        sample = self.levels[:: 1 + self.n_levels // 500]
        words = np.mean([len(_SPACED_WORD.findall(str(level))) for level in sample])
        if 2 * self.n_levels > self.counts.sum():
            return bool(words >= 1.5)
        return bool((words >= 3 and self.n_levels > 10) or (words >= 2 and self.n_levels > 100))

    def stray_words(self) -> list[str]:
        """The words in a column that holds mostly numbers."""
        if self.categories is None:
            return []
        is_word = np.array([isinstance(level, str) for level in self.levels], bool)
        if 4 * self.counts[is_word].sum() > self.counts.sum():
            return []
        return [level for level in self.levels if isinstance(level, str)]

    def dense(self) -> Floats:
        cells = np.zeros(self.n_rows)
        cells[self.rows] = self.cells
        return cells

    def positions(self) -> Integers:
        """Each row's position in `levels`, and `n_levels` where it is missing."""
        return np.searchsorted(self._distinct_and_counts[0], self.dense())

    def values(self) -> list[Value | None]:
        levels = [*self.levels, None]
        return [levels[at] for at in self.positions()]

    def recode(self, numbers: Sequence[float] | Floats, missing: float = np.nan) -> "Column":
        """A column of numbers: one for each level, and one for the missing value."""
        distinct, lookup = (
            self._distinct_and_counts[0],
            np.append(np.asarray(numbers, float), missing),
        )
        if len(self.rows) < self.n_rows and lookup[np.searchsorted(distinct, 0)] != 0:
            return Column.from_cells(self.name, lookup[self.positions()])
        cells = lookup[np.searchsorted(distinct, self.cells)]  # NaN sorts last
        return Column(self.name, self.n_rows, self.rows[cells != 0], cells[cells != 0])

    def take(self, kept: Flags, new_rows: Integers) -> "Column":
        """`new_rows` is the running count of `kept`, less one. All columns can share it."""
        stays = kept[self.rows]
        rows, cells = new_rows[self.rows[stays]], self.cells[stays]
        return replace(self, n_rows=int(new_rows[-1]) + 1, rows=rows, cells=cells)

    @cached_property
    def _distinct_and_counts(self) -> tuple[Floats, Integers]:
        n_ones = np.count_nonzero(self.cells == 1)
        if 0 < n_ones == len(self.cells) - self.n_missing:
            distinct, counts = np.ones(1), np.array([n_ones])
        else:
            distinct, counts = np.unique(self.cells[~np.isnan(self.cells)], return_counts=True)
        if len(self.rows) == self.n_rows:
            return distinct, counts
        at = np.searchsorted(distinct, 0)
        return (
            np.concatenate([distinct[:at], [0.0], distinct[at:]]),
            np.concatenate([counts[:at], [self.n_rows - len(self.rows)], counts[at:]]),
        )


@lru_cache(maxsize=1)
def _every_row(n_rows: int) -> Integers:
    """Shared by a table's dense columns."""
    return np.arange(n_rows, dtype=np.int32)
