"""What the solver enters in a node's lasso path."""

import math

from spinet.compute.compiled import compiled, inner
from spinet.maths.ising.solver.hessian import apply_inverse
from spinet.maths.ising.solver.iterate import Iterate
from spinet.maths.ising.solver.likelihood import Regression
from spinet.maths.ising.solver.newton import violation
from spinet.maths.lasso_path import MARGIN, Path, lay_out_grid

_MOST_INFLATION = 30.0  # of a slope's variance, by the other columns


@compiled
def log_odds(ones: float, n_rows: float) -> float:
    """The threshold of a node with no edges. Half a row stands in for a value never seen."""
    return math.log(max(ones, 0.5) / max(n_rows - ones, 0.5))


@inner
def start_path(problem: Regression, it: Iterate, path: Path, n_predictors: int) -> None:
    """Lay out the grid of lambdas, from the first point: `it`, in which no item has a slope."""
    n_rows = problem.totals[-1]
    for k in range(len(it.coefficients)):
        path.coefficients[0, k] = it.coefficients[k]
    path.deviances[0], path.violations[0] = 2 * it.loss[0], 0.0
    for k in range(problem.patterns.n_items):
        path.lambdas[0] = max(path.lambdas[0], abs(it.gradient[k]) / problem.scales[k])
    lay_out_grid(path, n_rows, n_predictors)
    # The deviance's derivative by lambda is 2 lambda v' inverse(H) v, with v = sign * n * SD. No
    # row's curvature is above 1/4, so any one active slope makes that at least 8 n lambda.
    for point in range(len(path.lambdas)):
        path.sure_gains[point] = 4 * n_rows * path.lambdas[point] ** 2


@inner
def bound_points_before(path: Path, solved: int, stride: int) -> None:
    """Give them the margins that follow from that one solved point, and each a warm start."""
    null, floor = path.deviances[0], path.deviances[solved] - path.errors[solved]
    for point in range(1, solved):
        least = floor + path.sure_gains[point] - path.sure_gains[solved]
        path.deviances[point], path.errors[point] = (null + least) / 2, (null - least) / 2
        path.slopes[point] = 0
        for k in range(path.coefficients.shape[1] if (solved - point) % stride else 0):
            path.coefficients[point, k] = path.coefficients[point - 1, k]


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
    radius = MARGIN * distance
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
