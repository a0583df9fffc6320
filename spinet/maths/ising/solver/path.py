"""One node's lasso path, as far as it is known: each point has margins of error."""

import math
from typing import NamedTuple

import numpy as np

from spinet.compute.compiled import compiled, inlined, inner
from spinet.core.arrays import Flags, Floats
from spinet.maths.ising.solver.hessian import apply_inverse
from spinet.maths.ising.solver.iterate import Iterate
from spinet.maths.ising.solver.likelihood import Regression
from spinet.maths.ising.solver.newton import violation

MAY, MUST = 1.0, -1.0  # which way to read the margins of error

_MARGIN = 2.0  # the error that is allowed for, as a multiple of the step that was left
_MOST_INFLATION = 30.0  # of a slope's variance, by the other columns

# glmnet's grid and its rules for ending a path, which IsingFit inherits.
_N_LAMBDAS = 100
_SHORTEST_PATH = 5
_LEAST_GAIN = 1e-5
_MOST_EXPLAINED = 0.999


class Path(NamedTuple):
    lambdas: Floats
    sure_gains: Floats  # the deviance falls by at least the difference of two points' entries
    coefficients: Floats
    deviances: Floats
    errors: Floats  # the margin on each deviance
    slopes: Floats  # the number of slopes that are non-zero beyond doubt
    is_fine: Flags
    violations: Floats  # NaN until the point has been solved exactly


@inner
def log_odds(ones: float, n_rows: float) -> float:
    """The threshold of a node with no edges. Half a row stands in for a value never seen."""
    return math.log(max(ones, 0.5) / max(n_rows - ones, 0.5))


@compiled
def new_path(problem: Regression) -> Path:
    return Path(
        lambdas=np.zeros(_N_LAMBDAS),
        sure_gains=np.zeros(_N_LAMBDAS),
        coefficients=np.zeros((_N_LAMBDAS, len(problem.scales))),
        deviances=np.zeros(_N_LAMBDAS),
        errors=np.zeros(_N_LAMBDAS),
        slopes=np.zeros(_N_LAMBDAS),
        is_fine=np.zeros(_N_LAMBDAS, np.bool_),
        violations=np.full(_N_LAMBDAS, math.nan),
    )


@inner
def start_path(problem: Regression, it: Iterate, path: Path, n_predictors: int) -> None:
    """Lay out the grid of lambdas, from the first point: `it`, in which no item has a slope."""
    n_rows = problem.totals[-1]
    for k in range(len(it.coefficients)):
        path.coefficients[0, k] = it.coefficients[k]
    path.deviances[0], path.violations[0] = 2 * it.loss[0], 0.0
    for k in range(problem.patterns.n_items):
        path.lambdas[0] = max(path.lambdas[0], abs(it.gradient[k]) / problem.scales[k])
    ratio = (1e-2 if n_rows < n_predictors else 1e-4) ** (1 / (_N_LAMBDAS - 1))
    for point in range(1, _N_LAMBDAS):
        path.lambdas[point] = path.lambdas[point - 1] * ratio
    # The deviance's derivative by lambda is 2 lambda v' inverse(H) v, with v = sign * n * SD. No
    # row's curvature is above 1/4, so any one active slope makes that at least 8 n lambda.
    for point in range(_N_LAMBDAS):
        path.sure_gains[point] = 4 * n_rows * path.lambdas[point] ** 2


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
def bound_points_before(path: Path, solved: int) -> None:
    """Give them the margins that follow from that one solved point."""
    null, floor = path.deviances[0], path.deviances[solved] - path.errors[solved]
    for point in range(1, solved):
        least = floor + path.sure_gains[point] - path.sure_gains[solved]
        path.deviances[point], path.errors[point] = (null + least) / 2, (null - least) / 2


@inner
def record(problem: Regression, it: Iterate, path: Path, point: int, distance: float) -> None:
    """Keep the solver's answer, with margins for an optimum that is still `distance` away."""
    answer = it.target if distance else it.coefficients
    path.deviances[point] = 2 * it.loss[0]
    path.errors[point] = path.slopes[point] = 0
    for k in range(len(answer)):
        path.coefficients[point, k] = answer[k]
        path.deviances[point] += 2 * it.gradient[k] * (answer[k] - it.coefficients[k])
    if not distance:
        path.violations[point] = violation(problem, it, path.lambdas[point])
        for k in range(problem.patterns.n_items):
            path.slopes[point] += problem.inflation[k] if answer[k] else 0.0
        return

    # The optimum lies in an ellipsoid about the target: take the worst case over it.
    radius = _MARGIN * distance
    for a in range(it.n_active[0]):
        it.vector[a] = it.gradient[it.active[a]]
    apply_inverse(it)
    squared_slope = 0.0
    for a in range(it.n_active[0]):
        k = it.active[a]
        squared_slope += it.vector[a] * it.solved[a]
        variance = abs(it.inverse[a, a])
        # A column that others can nearly stand in for may lose its whole slope to them.
        is_distinct = variance * it.hessian[k, k] < _MOST_INFLATION
        if problem.scales[k] and is_distinct and answer[k] ** 2 > radius**2 * variance:
            path.slopes[point] += problem.inflation[k]
    path.errors[point] = 2 * radius * (math.sqrt(abs(squared_slope)) + 2 * radius)
