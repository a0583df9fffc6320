"""The graphical lasso (Friedman, Hastie and Tibshirani 2008), at one penalty after another.

K maximises log det K - tr(R K) - penalty * the sum of its off-diagonal |K|. The solver keeps W, the
inverse of K, and renews one column of it at a time by a lasso regression on the others.
"""

import math
from typing import NamedTuple

import numpy as np

from spinet.compute.compiled import compiled, inlined, inner
from spinet.core.arrays import Flags, Floats

EXACT = 1e-9  # the largest change of a slope in a last round

_MOST_ROUNDS = 2000
_MOST_PASSES = 200


class Point(NamedTuple):
    penalty: float
    precision: Floats  # K
    has_converged: bool


class Glasso:
    """Each solution starts from the one before. The `barred` pairs get no edge."""

    def __init__(self, correlations: Floats, barred: Flags) -> None:
        self.correlations, self.barred = correlations, barred
        self.penalty = largest_penalty(correlations, barred)
        self.covariances, self._slopes = np.eye(len(barred)), np.zeros(barred.shape)

    def solve(self, penalty: float, tolerance: float = EXACT) -> Point:
        if penalty < self.penalty:
            # W must lie within the penalty of R. A step towards R keeps it positive definite too.
            self.covariances += (1 - penalty / self.penalty) * (
                self.correlations - self.covariances
            )
        self.penalty = penalty
        has_converged = _descend(
            self.correlations, self.barred, penalty, self.covariances, self._slopes, tolerance
        )
        return Point(penalty, _precision(self.covariances, self._slopes), has_converged)


def largest_penalty(correlations: Floats, barred: Flags) -> float:
    """The lowest one that leaves no edge."""
    return float(np.abs(np.triu(correlations * ~barred, k=1)).max(initial=0))


@compiled
def _precision(covariances: Floats, slopes: Floats) -> Floats:
    p = len(slopes)
    precision = np.zeros((p, p))
    for j in range(p):
        explained = 0.0
        for k in range(p):
            explained += covariances[j, k] * slopes[j, k]
        precision[j, j] = 1 / (1 - explained)
        for k in range(j):
            if slopes[j, k] and slopes[k, j]:
                both = slopes[j, k] * precision[j, j] + slopes[k, j] * precision[k, k]
                precision[j, k] = precision[k, j] = -both / 2
    return precision


@compiled
def _descend(
    correlations: Floats,
    barred: Flags,
    penalty: float,
    covariances: Floats,
    slopes: Floats,
    tolerance: float,
) -> bool:
    """Improve `covariances` and `slopes` in place. Return whether they have settled."""
    p, fitted, enough = len(slopes), np.empty(len(slopes)), 0.1 * penalty
    for _ in range(_MOST_ROUNDS):
        change = 0.0
        for j in range(p):
            for k in range(p):
                fitted[k] = 0.0
            for k in range(p):
                if slopes[j, k]:
                    _add_row(fitted, slopes[j, k], covariances, k)
            for _ in range(_MOST_PASSES):
                step = _pass(j, correlations, barred, penalty, covariances, slopes, fitted)
                change = max(change, step)
                if step < enough:
                    break
            for k in range(p):
                if k != j:
                    covariances[j, k] = covariances[k, j] = fitted[k]
        if change < tolerance:
            return True
        enough = 0.1 * change  # a column need not be more exact than the others are
    return False


@inner
def _pass(
    node: int,
    correlations: Floats,
    barred: Flags,
    penalty: float,
    covariances: Floats,
    slopes: Floats,
    fitted: Floats,
) -> float:
    """Coordinate descent on a node's slopes. `fitted` is W times them. Return the largest step."""
    largest = 0.0
    for k in range(len(slopes)):
        if k == node or barred[node, k]:
            continue
        pull = correlations[node, k] - fitted[k] + slopes[node, k]
        slope = math.copysign(max(abs(pull) - penalty, 0.0), pull)
        step = slope - slopes[node, k]
        if step:
            _add_row(fitted, step, covariances, k)
            slopes[node, k], largest = slope, max(largest, abs(step))
    return largest


@inlined
def _add_row(total: Floats, factor: float, matrix: Floats, row: int) -> None:
    for k in range(len(total)):
        total[k] += factor * matrix[row, k]
