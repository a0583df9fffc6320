"""Pearson's and Spearman's correlations, each pair in the rows that answer both."""

import math

import numpy as np

from spinet.core.arrays import Floats, Integers
from spinet.core.compiled import compiled, inner
from spinet.core.parallel import stop_if_interrupted


def correlate(values: Floats, *, by_rank: bool) -> Floats:
    """From (n, p) values with NaN for gaps. A pair in whose rows an item is constant gets NaN."""
    p, has_gaps = values.shape[1], np.isnan(values).sum(axis=0) > 0
    correlations = np.empty((p, p))
    if not has_gaps.all():
        scores = list(map(_ranks if by_rank else _rescaled, values.T[~has_gaps]))
        correlations[np.ix_(~has_gaps, ~has_gaps)] = np.corrcoef(scores)
    if has_gaps.any():
        found = [np.unique(column, return_inverse=True) for column in values.T]
        levels = [_rescaled(own[~np.isnan(own)]) for own, _ in found]  # a gap's position is last
        for j in range(p):
            stop_if_interrupted()
            for k in np.flatnonzero(has_gaps[: j + 1] | has_gaps[j]):
                own = _of_pair(found[j][1], found[k][1], levels[j], levels[k], by_rank)
                correlations[j, k] = correlations[k, j] = own
    np.fill_diagonal(correlations, 1)
    return correlations.clip(-1, 1)


def _ranks(column: Floats) -> Floats:
    """With few distinct values, this is several times as fast as SciPy's `rankdata`."""
    levels, counts = np.unique(column, return_counts=True)
    ranks: Floats = (counts.cumsum() - counts / 2)[levels.searchsorted(column)]
    return ranks


def _rescaled(values: Floats) -> Floats:
    """So that no square overflows or vanishes."""
    rescaled: Floats = values / np.abs(values).max(axis=0)
    return rescaled


@compiled
def _of_pair(a: Integers, b: Integers, a_levels: Floats, b_levels: Floats, by_rank: bool) -> float:
    """`a` and `b` hold positions among the levels."""
    a_counts, b_counts = np.zeros(len(a_levels) + 1), np.zeros(len(b_levels) + 1)
    for i in range(len(a)):
        is_shared = a[i] < len(a_levels) and b[i] < len(b_levels)
        a_counts[a[i]] += is_shared
        b_counts[b[i]] += is_shared
    a_scores, b_scores = np.zeros(len(a_counts)), np.zeros(len(b_counts))  # and 0 for a gap
    spread = _score(a_levels, a_counts, by_rank, a_scores)
    spread *= _score(b_levels, b_counts, by_rank, b_scores)
    product = 0.0
    for i in range(len(a)):
        product += a_scores[a[i]] * b_scores[b[i]]
    return product / spread if spread else math.nan


@inner
def _score(levels: Floats, counts: Floats, by_rank: bool, scores: Floats) -> float:
    """Fill in each level's centred value or rank. Return the root of the rows' sum of squares."""
    n_rows, n_levels, total, squares = 0.0, 0, 0.0, 0.0
    for at in range(len(levels)):
        scores[at] = n_rows + counts[at] / 2 if by_rank else levels[at]
        n_rows, n_levels = n_rows + counts[at], n_levels + (counts[at] > 0)
        total += counts[at] * scores[at]
    for at in range(len(levels)):
        scores[at] -= total / n_rows
        squares += counts[at] * scores[at] ** 2
    return math.sqrt(squares) if n_levels > 1 else 0.0
