"""One node's lasso path and its EBIC, as far as they are known: each point has margins of error.

A solver fills in the points, and asks `doubtful_point` which of them it must solve more closely.
"""

import math
from typing import NamedTuple

import numpy as np

from spinet.compute.compiled import compiled, inlined, inner
from spinet.core.arrays import Flags, Floats, Integers

MAY, MUST = 1.0, -1.0  # which way to read the margins of error

MARGIN = 2.0  # the error that is allowed for, as a multiple of the step that was left

# glmnet's grid and its rules for ending a path, which IsingFit inherits.
_N_LAMBDAS = 100
_SHORTEST_PATH = 5
_LEAST_GAIN = 1e-5
_MOST_EXPLAINED = 0.999


class Path(NamedTuple):
    length: Integers  # one number: how many points it has, once that is known
    lambdas: Floats
    sure_gains: Floats  # the deviance falls by at least the difference of two points' entries
    coefficients: Floats
    deviances: Floats
    errors: Floats  # the margin on each deviance
    slopes: Floats  # the number of slopes that are non-zero beyond doubt
    is_fine: Flags
    violations: Floats  # NaN until the point has been solved exactly


@compiled
def new_path(size: int) -> Path:
    return Path(
        length=np.full(1, _N_LAMBDAS),
        lambdas=np.zeros(_N_LAMBDAS),
        sure_gains=np.zeros(_N_LAMBDAS),
        coefficients=np.zeros((_N_LAMBDAS, size)),
        deviances=np.zeros(_N_LAMBDAS),
        errors=np.zeros(_N_LAMBDAS),
        slopes=np.zeros(_N_LAMBDAS),
        is_fine=np.zeros(_N_LAMBDAS, np.bool_),
        violations=np.full(_N_LAMBDAS, math.nan),
    )


@inner
def lay_out_grid(path: Path, n_rows: float, n_predictors: int) -> None:
    """Fill in the lambdas from the first, which is the lowest that leaves no slope."""
    ratio = (1e-2 if n_rows < n_predictors else 1e-4) ** (1 / (_N_LAMBDAS - 1))
    for point in range(1, _N_LAMBDAS):
        path.lambdas[point] = path.lambdas[point - 1] * ratio


@inner
def cost_of_slope(n_rows: float, n_predictors: int, gamma: float, design_effect: float) -> float:
    """What a slope adds to the EBIC, on the scale of the deviance."""
    cost = math.log(n_rows / design_effect) + 2 * gamma * math.log(max(n_predictors, 1))
    return cost * design_effect


@inlined
def lowest_ebic(path: Path, point: int, cost: float) -> float:
    """The lowest EBIC within its margins. `cost` is that of a slope."""
    return float(path.deviances[point] - path.errors[point] + cost * path.slopes[point])


@inner
def ends_at(path: Path, point: int, doubt: float) -> bool:
    """Whether the path may, or must, end with this point."""
    if point < _SHORTEST_PATH - 1:
        return False
    deviance = path.deviances[point] - doubt * path.errors[point]
    gain = path.deviances[point - 1] - path.deviances[point]
    gain -= doubt * (path.errors[point - 1] + path.errors[point])
    null = path.deviances[0]
    stalls = gain < _LEAST_GAIN * null and not surely_continues(path, point)
    return bool(stalls or deviance < (1 - _MOST_EXPLAINED) * null)


@inner
def surely_continues(path: Path, point: int) -> bool:
    """Whether the step to this point gains too much to end the path, whatever its solution."""
    gain = path.sure_gains[point - 1] - path.sure_gains[point]
    return bool(gain > _LEAST_GAIN * path.deviances[0])


@inner
def best_point(path: Path, cost: float) -> int:
    best, lowest = 0, math.inf
    for point in range(path.length[0]):
        ebic = lowest_ebic(path, point, cost)
        if ebic < lowest:
            best, lowest = point, ebic
    return best


@inner
def doubtful_point(path: Path, cost: float) -> int:
    """Find a point whose margins leave the winner in doubt, or -1. This may shorten the path."""
    while True:
        best = best_point(path, cost)
        if math.isnan(path.violations[best]):
            return best
        end = 0
        while end < best and not ends_at(path, end, MAY):
            end += 1
        if end == best:
            return -1
        if not ends_at(path, end, MUST):
            return end - 1 if math.isnan(path.violations[end - 1]) else end
        path.length[0] = end + 1
