"""Walk one node's lasso path and pick the point with the lowest EBIC.

No value of lambda is skipped, since EBIC can fall again late in a path. Instead every point is
first solved roughly, with a margin of error on its deviance and on its number of slopes. A point
is then solved finely, and at last exactly, for as long as within its margins it could win or could
end the path early.
"""

import math
from typing import NamedTuple

import numpy as np

from app.arrays import Flags, Floats, Integers
from app.compiled import compiled, inner
from app.ising.solver.hessian import apply_inverse
from app.ising.solver.iterate import Iterate, new_iterate
from app.ising.solver.likelihood import Regression, regress
from app.ising.solver.newton import restart, solve, violation
from app.ising.solver.patterns import Patterns

ROUGH = 0.1  # how near to the optimum a first solution must be, in standard errors
_FINE = 1e-3  # and a second one
_MARGIN = 2.0  # the error that is allowed for, as a multiple of the step that was left
_MOST_INFLATION = 30.0  # of a slope's variance, by the other columns

# glmnet's grid and its rules for ending a path, which IsingFit inherits.
_N_LAMBDAS = 100
_SHORTEST_PATH = 5
_LEAST_GAIN = 1e-5
_MOST_EXPLAINED = 0.999

_MAY, _MUST = 1.0, -1.0  # which way to read the margins of error


class Search(NamedTuple):
    """What every node's search shares."""

    usable: Flags  # by column: it has at least two of each value
    gamma: float
    lambda_min: float
    min_sum: int
    rough: float = ROUGH  # with 0, every point is solved exactly


class Choices(NamedTuple):
    """The chosen point of each node's path."""

    coefficients: Floats  # (p, p + 1), with the intercept last
    lambdas: Floats  # NaN for a node that could not be regressed
    violations: Floats
    explained: Floats  # the share of deviance
    empty_cells: Integers  # (p, p): how many cells of each pair's 2 by 2 table are empty

    @staticmethod
    def blank(p: int) -> "Choices":
        return Choices(
            np.zeros((p, p + 1)), np.zeros(p), np.zeros(p), np.zeros(p), np.zeros((p, p), np.int8)
        )


class Path(NamedTuple):
    lambdas: Floats
    coefficients: Floats
    deviances: Floats
    errors: Floats  # the margin on each deviance
    slopes: Integers  # the number of slopes that are non-zero beyond doubt
    is_fine: Flags
    violations: Floats  # NaN until the point has been solved exactly


@compiled
def choose_points(patterns: Patterns, search: Search, nodes: Integers, choices: Choices) -> None:
    """Fill in the rows of `choices` that belong to `nodes`."""
    n_predictors = search.usable.sum() - 1
    for node in nodes:
        problem = regress(patterns, node, search.usable, search.min_sum)
        n_rows, ones = problem.totals[-1], problem.hits[-1]
        if min(ones, n_rows - ones) < 2:
            choices.coefficients[node, -1] = _log_odds(ones, n_rows)
            choices.lambdas[node] = math.nan
            continue
        it = new_iterate(problem)
        path = _start_path(problem, it, n_predictors)
        length = _survey(problem, it, path, search.lambda_min, search.rough)
        cost = math.log(n_rows) + 2 * search.gamma * math.log(max(n_predictors, 1))
        best = _settle(problem, it, path, length, cost)
        for k in range(patterns.n_columns):
            choices.coefficients[node, k] = path.coefficients[best, k]
        choices.lambdas[node] = path.lambdas[best]
        choices.violations[node] = path.violations[best]
        choices.explained[node] = 1 - path.deviances[best] / path.deviances[0]
        for k in range(patterns.n_columns - 1):
            both, other = problem.hits[k], problem.totals[k]
            for cell in (both, other - both, ones - both, n_rows - ones - other + both):
                choices.empty_cells[node, k] += cell == 0


@inner
def _log_odds(ones: float, n_rows: float) -> float:
    """The threshold of a node with no edges. Half a row stands in for a value never seen."""
    return math.log(max(ones, 0.5) / max(n_rows - ones, 0.5))


@compiled
def _start_path(problem: Regression, it: Iterate, n_predictors: int) -> Path:
    """Lay out the grid of lambdas, and solve its first point: the intercept alone."""
    n_rows, ones = problem.totals[-1], problem.hits[-1]
    path = Path(
        lambdas=np.zeros(_N_LAMBDAS),
        coefficients=np.zeros((_N_LAMBDAS, len(problem.scales))),
        deviances=np.zeros(_N_LAMBDAS),
        errors=np.zeros(_N_LAMBDAS),
        slopes=np.zeros(_N_LAMBDAS, np.int64),
        is_fine=np.zeros(_N_LAMBDAS, np.bool_),
        violations=np.full(_N_LAMBDAS, math.nan),
    )
    for k in range(len(problem.scales) - 1):
        covariance = problem.hits[k] - problem.totals[k] * ones / n_rows
        path.lambdas[0] = max(path.lambdas[0], abs(covariance) / problem.scales[k])
    ratio = (1e-2 if n_rows < n_predictors else 1e-4) ** (1 / (_N_LAMBDAS - 1))
    for point in range(1, _N_LAMBDAS):
        path.lambdas[point] = path.lambdas[point - 1] * ratio

    path.coefficients[0, -1] = _log_odds(ones, n_rows)
    restart(problem, it, path.coefficients[0], path.lambdas[0])
    path.deviances[0] = 2 * it.loss[0]
    path.violations[0] = 0.0
    return path


@inner
def _survey(problem: Regression, it: Iterate, path: Path, lambda_min: float, rough: float) -> int:
    """Solve each point roughly until the path has surely ended; return how many there are."""
    for point in range(1, _N_LAMBDAS):
        if path.lambdas[point] < lambda_min:
            return point
        _record(problem, it, path, point, solve(problem, it, path.lambdas[point], rough))
        if _ends_at(path, point, _MUST):
            return point + 1
    return _N_LAMBDAS


@inner
def _settle(problem: Regression, it: Iterate, path: Path, length: int, cost: float) -> int:
    """Solve points more closely until the winner is beyond doubt, and return it."""
    while True:
        best, lowest = 0, math.inf
        for point in range(length):
            hoped_for = path.deviances[point] - path.errors[point] + cost * path.slopes[point]
            if hoped_for < lowest:
                best, lowest = point, hoped_for
        if math.isnan(path.violations[best]):
            _polish(problem, it, path, best)
            continue

        end = 0
        while end < best and not _ends_at(path, end, _MAY):
            end += 1
        if end == best:
            return best
        if _ends_at(path, end, _MUST):
            length = end + 1
        else:
            _polish(problem, it, path, end - 1)
            _polish(problem, it, path, end)


@inner
def _ends_at(path: Path, point: int, doubt: float) -> bool:
    """Whether the path may, or must, end with this point."""
    if point < _SHORTEST_PATH - 1:
        return False
    deviance = path.deviances[point] - doubt * path.errors[point]
    gain = path.deviances[point - 1] - path.deviances[point]
    gain -= doubt * (path.errors[point - 1] + path.errors[point])
    null = path.deviances[0]
    return bool(gain < _LEAST_GAIN * null or deviance < (1 - _MOST_EXPLAINED) * null)


@inner
def _polish(problem: Regression, it: Iterate, path: Path, point: int) -> None:
    if not math.isnan(path.violations[point]):
        return
    restart(problem, it, path.coefficients[point], path.lambdas[point])
    if path.is_fine[point]:
        solve(problem, it, path.lambdas[point], 0.0)
        _record(problem, it, path, point, 0.0)
    else:
        _record(problem, it, path, point, solve(problem, it, path.lambdas[point], _FINE))
        path.is_fine[point] = True


@inner
def _record(problem: Regression, it: Iterate, path: Path, point: int, distance: float) -> None:
    """Keep the solver's answer, with margins for an optimum that is still `distance` away."""
    answer = it.target if distance else it.coefficients
    path.deviances[point] = 2 * it.loss[0]
    path.errors[point] = path.slopes[point] = 0
    for k in range(len(answer)):
        path.coefficients[point, k] = answer[k]
        path.deviances[point] += 2 * it.gradient[k] * (answer[k] - it.coefficients[k])
    if not distance:
        path.violations[point] = violation(problem, it, path.lambdas[point])
        for k in range(len(answer) - 1):
            path.slopes[point] += answer[k] != 0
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
            path.slopes[point] += 1
    path.errors[point] = 2 * radius * (math.sqrt(abs(squared_slope)) + 2 * radius)
