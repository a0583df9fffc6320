"""The graphical lasso (Friedman, Hastie and Tibshirani 2008), and the EBIC's choice of its penalty.

K maximises log det K - tr(R K) - penalty * the sum of its off-diagonal |K|. The solver keeps W, the
inverse of K, and renews one column of it at a time by a lasso regression on the others.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from spinet.core.arrays import Flags, Floats
from spinet.core.compiled import compiled, inner
from spinet.core.parallel import Progress, no_progress, stop_if_interrupted

_N_PENALTIES = 100
_LOWEST_SHARE = 0.01  # of the largest penalty
_TOLERANCE = 1e-9  # the largest change of a slope in a last round
_MOST_ROUNDS = 2000
_MOST_PASSES = 200


class Point(NamedTuple):
    penalty: float
    precision: Floats  # K
    has_converged: bool


def choose_point(
    correlations: Floats,
    barred: Flags,
    n_rows: float,
    gamma: float,
    lambda_min: float,
    progress: Progress,
) -> Point:
    """The point of the path with the lowest EBIC. The `barred` pairs get no edge."""
    cost = math.log(n_rows) + 4 * gamma * math.log(len(correlations))

    def ebic(point: Point) -> float:
        fit = np.linalg.slogdet(point.precision)[1] - np.sum(correlations * point.precision)
        return float(cost * np.count_nonzero(np.triu(point.precision, k=1)) - n_rows * fit)

    return min(follow_path(correlations, barred, lambda_min, progress), key=ebic)


def largest_penalty(correlations: Floats, barred: Flags) -> float:
    """The lowest one that leaves no edge."""
    return float(np.abs(np.triu(correlations * ~barred, k=1)).max(initial=0))


def follow_path(
    correlations: Floats, barred: Flags, lambda_min: float = 0, progress: Progress = no_progress
) -> Iterator[Point]:
    """From the largest penalty down, each solution starting from the one before."""
    p, largest = len(correlations), largest_penalty(correlations, barred)
    yield Point(largest, np.eye(p), True)
    shares = np.geomspace(1, _LOWEST_SHARE, _N_PENALTIES)
    covariances, slopes = np.eye(p), np.zeros((p, p))
    for done, penalty in enumerate(largest * shares[1:], start=2):
        if penalty < lambda_min or not penalty:
            return
        stop_if_interrupted()
        # W must lie within the penalty of R. A step towards R keeps it positive definite too.
        covariances = correlations + shares[1] * (covariances - correlations)
        has_converged = _solve(correlations, barred, penalty, covariances, slopes)
        progress(done, _N_PENALTIES)
        yield Point(penalty, _precision(covariances, slopes), has_converged)


def _precision(covariances: Floats, slopes: Floats) -> Floats:
    diagonal = 1 / (1 - (covariances * slopes).sum(axis=1))
    by_row = (np.eye(len(slopes)) - slopes) * diagonal[:, None]
    return np.where((by_row != 0) & (by_row.T != 0), (by_row + by_row.T) / 2, 0.0)


@compiled
def _solve(
    correlations: Floats, barred: Flags, penalty: float, covariances: Floats, slopes: Floats
) -> bool:
    """Improve `covariances` and `slopes` in place. Return whether they have settled."""
    p, fitted, tolerance = len(slopes), np.empty(len(slopes)), 0.1 * penalty
    for _ in range(_MOST_ROUNDS):
        change = 0.0
        for j in range(p):
            fitted[:] = 0.0
            for k in range(p):
                if slopes[j, k]:
                    _add(fitted, slopes[j, k], covariances[k])
            for _ in range(_MOST_PASSES):
                own = _pass(j, correlations[j], barred[j], penalty, covariances, slopes[j], fitted)
                change = max(change, own)
                if own < tolerance:
                    break
            for k in range(p):
                if k != j:
                    covariances[j, k] = covariances[k, j] = fitted[k]
        if change < _TOLERANCE:
            return True
        tolerance = 0.1 * change  # a column need not be more exact than the others are
    return False


@inner
def _pass(
    node: int,
    targets: Floats,
    barred: Flags,
    penalty: float,
    covariances: Floats,
    slopes: Floats,
    fitted: Floats,
) -> float:
    """Coordinate descent on a node's slopes. `fitted` is W times them. Return the largest step."""
    largest = 0.0
    for k in range(len(slopes)):
        if k == node or barred[k]:
            continue
        pull = targets[k] - fitted[k] + slopes[k]
        slope = math.copysign(max(abs(pull) - penalty, 0.0), pull)
        step = slope - slopes[k]
        if step:
            _add(fitted, step, covariances[k])
            slopes[k], largest = slope, max(largest, abs(step))
    return largest


@inner
def _add(total: Floats, factor: float, values: Floats) -> None:
    for k in range(len(total)):
        total[k] += factor * values[k]
