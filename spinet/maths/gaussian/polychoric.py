"""The correlations of the normal variables behind ratings (Olsson 1979), as qgraph's `cor_auto`.

An item's thresholds come from its own margin, and each pair's correlation maximises the likelihood
of the rows that answer both.
"""

import math
from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import ndtr, ndtri, owens_t

from spinet.compute.threads import stop_if_interrupted
from spinet.core.arrays import Floats, Integers, blocks

MOST_LEVELS = 7  # of an ordinal item

_FAR = 9.0  # stands for an infinite threshold
_HIGHEST = 0.9999
_TOLERANCE = 1e-8
_MOST_STEPS = 100
_LEAST_CHANCE = 1e-15


class _Ordinal(NamedTuple):
    levels: Integers  # by row; MOST_LEVELS for a gap
    bounds: Floats  # level i lies between bounds[i] and bounds[i + 1]

    @staticmethod
    def of(column: Floats) -> "_Ordinal | None":
        distinct, counts = np.unique(column[~np.isnan(column)], return_counts=True)
        if len(distinct) > MOST_LEVELS or (distinct % 1).any():
            return None
        bounds = np.full(MOST_LEVELS + 1, _FAR)
        bounds[: len(counts)] = ndtri((counts.cumsum() - counts) / counts.sum()).clip(min=-_FAR)
        bounds[bounds == 0] = 1e-12  # Owen's formula divides by them
        return _Ordinal(
            np.where(np.isnan(column), MOST_LEVELS, distinct.searchsorted(column)), bounds
        )


def latent_correlations(values: Floats, pearson: Floats) -> Floats:
    """Polychoric for two ordinal items, polyserial for one, and Pearson's for none."""
    correlations, columns = pearson.copy(), values.T
    ordinals = {j: ordinal for j, ordinal in enumerate(map(_Ordinal.of, columns)) if ordinal}
    pairs = [pair for pair in combinations(ordinals, 2) if not math.isnan(pearson[pair])]
    for some in blocks(len(pairs), MOST_LEVELS**2, 1 << 16):
        stop_if_interrupted()
        j, k = np.array(pairs[some]).T
        tables = np.array([_table(ordinals[a], ordinals[b]) for a, b in pairs[some]])
        rows, across = (np.array([ordinals[item].bounds for item in items]) for items in (j, k))
        found = _polychoric(tables, rows[:, :, None], across[:, None, :], pearson[j, k])
        correlations[j, k] = correlations[k, j] = found
    scores = {j: _standardised(column) for j, column in enumerate(columns) if j not in ordinals}
    for j, k in zip(*np.nonzero(~np.isnan(pearson)), strict=True):
        stop_if_interrupted()
        if j in ordinals and k in scores:
            correlations[j, k] = correlations[k, j] = _polyserial(ordinals[j], scores[k])
        elif j < k and j in scores and k in scores and np.isnan(scores[j] + scores[k]).any():
            correlations[j, k] = correlations[k, j] = _normal(scores[j], scores[k])
    return correlations


def _table(a: _Ordinal, b: _Ordinal) -> Floats:
    size = MOST_LEVELS + 1
    counts = np.bincount(a.levels * size + b.levels, minlength=size**2)
    table = counts.reshape(size, size)[:-1, :-1].astype(float)
    if a.bounds[2] == b.bounds[2] == _FAR and np.count_nonzero(table) == 3:
        # One empty cell of four would give a correlation of 1. Like lavaan, move half a row there.
        table[:2, :2] += np.array([[0.5, -0.5], [-0.5, 0.5]]) * (
            -1 if table[0, 0] * table[1, 1] else 1
        )
    return table


def _polychoric(tables: Floats, a: Floats, b: Floats, start: Floats) -> Floats:
    """Maximise many pairs' likelihoods at once, by Newton's method inside a closing bracket."""
    found, pending = start.clip(-0.95, 0.95), np.arange(len(start))
    low, high = np.full(len(start), -_HIGHEST), np.full(len(start), _HIGHEST)
    for _ in range(_MOST_STEPS):
        now = found[pending]
        score, information = _derivatives(tables[pending], a[pending], b[pending], now)
        low, high = np.where(score > 0, now, low), np.where(score > 0, high, now)
        target = now + score / information.clip(min=1e-12)
        found[pending] = np.where((low <= target) & (target <= high), target, (low + high) / 2)
        moves = np.abs(found[pending] - now) > _TOLERANCE
        pending, low, high = pending[moves], low[moves], high[moves]
        if not len(pending):
            break
    return found


def _derivatives(tables: Floats, a: Floats, b: Floats, rho: Floats) -> tuple[Floats, Floats]:
    """The log-likelihood's first derivative, and minus its second."""
    rho = rho[:, None, None]
    rest = 1 - rho**2
    below = (ndtr(a) + ndtr(b) - (a * b < 0)) / 2
    below -= owens_t(a, (b / a - rho) / np.sqrt(rest)) + owens_t(b, (a / b - rho) / np.sqrt(rest))
    distance = (a**2 - 2 * rho * a * b + b**2) / rest
    density = np.exp(-distance / 2) / (2 * np.pi * np.sqrt(rest))
    chances, slopes, bends = (
        np.diff(np.diff(corners, axis=1), axis=2)
        for corners in (below, density, density * (rho + a * b - rho * distance) / rest)
    )
    # A cell whose chance is lost in rounding still says that the correlation is too strong.
    is_lost = chances < _LEAST_CHANCE
    chances = np.where(is_lost, 1.0, chances)
    ratios = np.where(is_lost, math.log(_LEAST_CHANCE) * 2 * rho / rest, slopes / chances)
    information = tables * (ratios**2 - bends / chances)
    return (tables * ratios).sum(axis=(1, 2)), information.sum(axis=(1, 2))


def _standardised(numbers: Floats) -> Floats:
    numbers = numbers / np.nanmax(np.abs(numbers))
    scores: Floats = (numbers - np.nanmean(numbers)) / np.nanstd(numbers)
    return scores


def _polyserial(ordinal: _Ordinal, scores: Floats) -> float:
    shared = (ordinal.levels < MOST_LEVELS) & ~np.isnan(scores)
    bounds = np.where(np.abs(ordinal.bounds) == _FAR, ordinal.bounds * np.inf, ordinal.bounds)
    levels, scores = ordinal.levels[shared], scores[shared]
    ends = np.array([bounds[levels], bounds[levels + 1]])

    def loss(rho: float) -> float:
        lower, upper = ndtr((ends - rho * scores) / math.sqrt(1 - rho**2))
        return -float(np.log((upper - lower).clip(min=_LEAST_CHANCE)).sum())

    return _minimum(loss)


def _normal(a: Floats, b: Floats) -> float:
    """Without gaps, this is Pearson's."""
    squares, product = float(np.nanmean(a**2 + b**2)), float(np.nanmean(a * b))
    return _minimum(lambda rho: math.log(1 - rho**2) + (squares - 2 * rho * product) / (1 - rho**2))


def _minimum(loss: Callable[[float], float]) -> float:
    options = {"xatol": _TOLERANCE}
    return float(minimize_scalar(loss, bounds=(-_HIGHEST, _HIGHEST), options=options).x)
