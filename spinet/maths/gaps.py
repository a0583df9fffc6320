"""What the imputations of all models share: how many tables they fill, and how those count.

The tables are stacked, and each copy of a row counts for a fraction of it.
"""

import math
from typing import NamedTuple

import numpy as np

from spinet.core.arrays import Array, Flags, Floats, Integers
from spinet.maths.design import Design

_MOST_FITS = 26
_MOST_SETTLING_ROUNDS = 10
_FEW_GAPS = 0.3
_FEW_TABLES, _MANY_TABLES = 4, 16  # powers of two, so that a row's fractions add up exactly
# It would be 1 if filled values repeated chance patterns in full. It was set by simulation.
_INFLATION_POWER = 0.6


class Schedule(NamedTuple):
    """The work follows the largest share of rows that lack one of a pair's two answers.

    A round of fitting and redrawing leaves about that share of the error before it.
    """

    share_missing: float
    n_fits: int

    @staticmethod
    def of(n_rows: int, n_shared: Floats) -> "Schedule":
        """`n_shared` counts the rows that answer each pair that can have an edge."""
        share_missing = float(1 - n_shared.min(initial=n_rows) / n_rows)
        return Schedule(share_missing, math.ceil(_MOST_FITS * share_missing))

    @property
    def n_tables(self) -> int:
        return _FEW_TABLES if self.share_missing <= _FEW_GAPS else _MANY_TABLES

    @property
    def n_rounds(self) -> int:
        return min(self.n_fits, _MOST_SETTLING_ROUNDS) + self.n_tables

    def strata(self, n_gaps: int, rng: np.random.Generator) -> Array:
        """Spread each gap's chance numbers evenly over the tables, so that a few are enough."""
        return rng.permuted(np.tile(np.arange(self.n_tables, dtype=np.int8), (n_gaps, 1)), axis=1)


def stacking(design: Design, incomplete: Integers, n_tables: int) -> tuple[Integers, Floats]:
    """Give each stacked row's source, and its share of that row's weight."""
    sources = np.concatenate([np.arange(design.n_rows), *[incomplete] * (n_tables - 1)])
    return sources, design.weights[sources] / np.bincount(sources)[sources]


def inflation_of(n_rows: int, n_shared: Floats, free: Flags) -> Floats:
    """Filled gaps repeat what the real answers say of a pair, their chance patterns too."""
    return np.where(free, (n_rows / n_shared) ** _INFLATION_POWER, math.inf)
