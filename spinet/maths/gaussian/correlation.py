"""Pearson's and Spearman's correlations, each pair in the rows that answer both.

Pairwise and polychoric correlations can form a matrix that no data could have, which is repaired.
"""

import math

import numpy as np

from spinet.compute.compiled import compiled, inner
from spinet.compute.threads import stop_if_interrupted
from spinet.core.arrays import Flags, Floats, Integers

_LEAST_EIGENVALUE = 1e-8
_ROOM = 0.05  # the eigenvalue that a completion aims for, so that it ends well inside
_MOST_ROUNDS = 200
_TOLERANCE = 1e-7


def correlate(values: Floats, weights: Floats, *, by_rank: bool) -> Floats:
    """Correlate (n, p) values with NaN for gaps. A pair gets NaN if an item is constant in it."""
    p, has_gaps = values.shape[1], np.isnan(values).sum(axis=0) > 0
    correlations = np.empty((p, p))
    if not has_gaps.all():
        scores = standard_scores(values[:, ~has_gaps], weights, by_rank=by_rank)
        scores *= np.sqrt(weights / weights.sum())[:, None]
        correlations[np.ix_(~has_gaps, ~has_gaps)] = scores.T @ scores
    if has_gaps.any():
        # A gap's position comes after those of the levels.
        found = [np.unique(column, return_inverse=True) for column in values.T]
        levels = [_rescaled(distinct[~np.isnan(distinct)]) for distinct, _ in found]
        for j in range(p):
            stop_if_interrupted()
            for k in np.flatnonzero(has_gaps[: j + 1] | has_gaps[j]):
                correlations[j, k] = correlations[k, j] = _of_pair(
                    found[j][1], found[k][1], levels[j], levels[k], weights, by_rank
                )
    np.fill_diagonal(correlations, 1)
    return correlations.clip(-1, 1)


def standard_scores(values: Floats, weights: Floats, *, by_rank: bool) -> Floats:
    """Give each item's answers, or their ranks, a mean of 0 and an SD of 1. Gaps stay NaN."""
    scores = np.empty(values.shape[::-1])
    for column, out in zip(np.ascontiguousarray(values.T), scores, strict=True):
        distinct = np.unique(column)
        levels, positions = distinct[~np.isnan(distinct)], distinct.searchsorted(column)
        _standardise(_rescaled(levels), positions, weights, by_rank, out)
    return scores.T


@compiled
def _standardise(
    levels: Floats, positions: Integers, weights: Floats, by_rank: bool, out: Floats
) -> None:
    counts, scores = np.zeros(len(levels) + 1), np.full(len(levels) + 1, math.nan)
    for i in range(len(positions)):
        counts[positions[i]] += weights[i]
    scale = math.sqrt(counts[:-1].sum()) / _score(levels, counts, by_rank, scores)
    for i in range(len(positions)):
        out[i] = scores[positions[i]] * scale


def _rescaled(values: Floats) -> Floats:
    """Scale the values so that no square overflows or vanishes."""
    rescaled: Floats = values / np.abs(values).max(axis=0)
    return rescaled


@compiled
def _of_pair(
    a: Integers, b: Integers, a_levels: Floats, b_levels: Floats, weights: Floats, by_rank: bool
) -> float:
    """`a` and `b` hold positions among the levels."""
    a_counts, b_counts = np.zeros(len(a_levels) + 1), np.zeros(len(b_levels) + 1)
    for i in range(len(a)):
        shared = weights[i] * (a[i] < len(a_levels) and b[i] < len(b_levels))
        a_counts[a[i]] += shared
        b_counts[b[i]] += shared
    a_scores, b_scores = np.zeros(len(a_counts)), np.zeros(len(b_counts))  # and 0 for a gap
    spread = _score(a_levels, a_counts, by_rank, a_scores)
    spread *= _score(b_levels, b_counts, by_rank, b_scores)
    product = 0.0
    for i in range(len(a)):
        product += weights[i] * a_scores[a[i]] * b_scores[b[i]]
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


def is_positive_definite(matrix: Floats) -> bool:
    return bool(np.linalg.eigvalsh(matrix)[0] > _LEAST_EIGENVALUE)


def completed(correlations: Floats, unknown: Flags) -> Floats:
    """Fill in the unknown pairs so that the matrix is positive definite, if that can be done."""
    matrix = np.where(unknown, 0.0, correlations)
    for _ in range(_MOST_ROUNDS if unknown.any() else 0):
        if is_positive_definite(matrix):
            break
        matrix = np.where(unknown, _with_eigenvalues_from(_ROOM, matrix), correlations)
    return matrix


def nearest_correlations(matrix: Floats) -> Floats:
    """Find the nearest correlation matrix by alternating projections (Higham 2002)."""
    correction = np.zeros_like(matrix)
    for _ in range(_MOST_ROUNDS):
        before = matrix
        matrix = _with_eigenvalues_from(0, before - correction)
        correction = matrix - (before - correction)
        np.fill_diagonal(matrix, 1)
        if np.abs(matrix - before).max() < _TOLERANCE:
            break
    matrix = _with_eigenvalues_from(10 * _LEAST_EIGENVALUE, matrix)
    nearest: Floats = matrix / np.sqrt(np.outer(matrix.diagonal(), matrix.diagonal()))
    return nearest


def _with_eigenvalues_from(least: float, matrix: Floats) -> Floats:
    stop_if_interrupted()
    eigenvalues, vectors = np.linalg.eigh(matrix)
    lifted: Floats = vectors * eigenvalues.clip(min=least) @ vectors.T
    return (lifted + lifted.T) / 2
