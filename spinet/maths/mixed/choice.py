"""Pick the point of a node's lasso path that has the lowest EBIC, with eLasso's grid and rules."""

import math
from typing import NamedTuple

from spinet.compute.compiled import compiled, inner
from spinet.core.arrays import Floats
from spinet.maths.lasso_path import (
    MARGIN,
    MUST,
    Path,
    best_point,
    cost_of_slope,
    doubtful_point,
    ends_at,
    lay_out_grid,
    new_path,
)
from spinet.maths.mixed.newton import Iterate, new_iterate, norm_of_group, restart, solve
from spinet.maths.mixed.regression import Regression

EXACT = 1e-7  # how near to the optimum an answer is, in standard errors

_FINE = 1e-2
_SHRINKAGE_SHARE = 0.05  # A first solution may be off by this share of the lasso's shrinkage.
_COLLINEARITY = 4.0  # how many times the other predictors may inflate a slope's variance
_LASTING = (
    0.75  # At least this share of a point's slopes is taken to stay for the rest of the path.
)
_PROHIBITIVE = 1e300
_LOG_OF_1000 = 6.915  # With it, 99.9% of a number's variance is 99.9% of its deviance.


class Search(NamedTuple):
    n_predictors: int  # the items that may enter
    gamma: float
    design_effect: float = 1.0
    lambda_min: float = 0.0
    rough: float = 0.3  # With 0, every point is solved exactly, up to the path's end.


@compiled
def choose_point(problem: Regression, search: Search) -> tuple[Floats, float, bool]:
    """Return the coefficients with the lowest EBIC, their lambda, and whether they converged.

    Every point is solved roughly, and gets margins of error. A point is then solved finely, and at
    last exactly, for as long as within its margins it could win or could end the path early.
    """
    it, n_rows = new_iterate(problem), problem.weights.sum()
    path = new_path(len(it.coefficients))
    if not problem.is_linear:
        _start_at_margin(problem, path.coefficients[0, problem.starts[-1] :])
    restart(problem, it, path.coefficients[0])
    has_converged = solve(problem, it, _PROHIBITIVE, EXACT) < EXACT
    null_loss = max(it.losses[0], 1e-12 * n_rows)
    _record(problem, it, path, 0, 0.0, null_loss, n_rows)
    _start_path(problem, it, path, n_rows, search.n_predictors)
    cost = cost_of_slope(n_rows, search.n_predictors, search.gamma, search.design_effect)

    to_beat = path.deviances[0]
    for point in range(1, len(path.lambdas)):
        is_over = search.rough and _best_hope(problem, it, path, point - 1, cost, n_rows) > to_beat
        if (
            is_over
            or path.lambdas[point] < max(search.lambda_min, 1e-10)
            or ends_at(path, point - 1, MUST)
        ):
            path.length[0] = point
            break
        near = (
            max(search.rough, _SHRINKAGE_SHARE * _shrinkage(problem, it)) if search.rough else EXACT
        )
        distance = solve(problem, it, n_rows * path.lambdas[point], near)
        _record(problem, it, path, point, distance if search.rough else 0.0, null_loss, n_rows)
        at_worst = path.deviances[point] + path.errors[point] + cost * _n_slopes(problem, it, 0.0)
        to_beat = min(to_beat, at_worst)

    while True:
        point = doubtful_point(path, cost)
        if point < 0:
            break
        restart(problem, it, path.coefficients[point])
        near = EXACT if path.is_fine[point] else _FINE
        distance = solve(problem, it, n_rows * path.lambdas[point], near)
        _record(
            problem, it, path, point, 0.0 if path.is_fine[point] else distance, null_loss, n_rows
        )
        if path.is_fine[point]:
            path.violations[point] = distance
        path.is_fine[point] = True
    best = best_point(path, cost)
    is_exact = has_converged and path.violations[best] < _FINE
    return path.coefficients[best].copy(), path.lambdas[best], is_exact


@inner
def _start_at_margin(problem: Regression, intercepts: Floats) -> None:
    for i, code in enumerate(problem.codes):
        intercepts[code] += problem.weights[i]
    for c in range(len(intercepts)):
        intercepts[c] = math.log(intercepts[c])


@inner
def _start_path(
    problem: Regression, it: Iterate, path: Path, n_rows: float, n_predictors: int
) -> None:
    for group, factor in enumerate(problem.penalties):
        if factor:
            pull = norm_of_group(problem, it.gradient, group) / (n_rows * factor)
            path.lambdas[0] = max(path.lambdas[0], pull)
    lay_out_grid(path, n_rows, n_predictors)
    # No row's curvature is above this, which bounds how fast the deviance falls along the path.
    steepest = 1.0
    if not problem.is_linear and problem.scores.shape[1] == 1:
        steepest = ((problem.scores[-1, 0] - problem.scores[0, 0]) / 2) ** 2
    for point in range(len(path.lambdas)):
        path.sure_gains[point] = n_rows * path.lambdas[point] ** 2 / steepest


@inner
def _shrinkage(problem: Regression, it: Iterate) -> float:
    """About how far the penalty holds the slopes from their own optimum, in standard errors."""
    squared = 0.0
    for at in range(problem.starts[-1]):
        if it.target[at]:
            squared += it.gradient[at] ** 2 / max(it.hessian[at, at], 1e-12)
    return math.sqrt(squared)


@inner
def _record(
    problem: Regression,
    it: Iterate,
    path: Path,
    point: int,
    distance: float,
    null_loss: float,
    n_rows: float,
) -> None:
    """Keep the solver's answer, with margins for an optimum that is still `distance` away."""
    loss, radius = it.losses[0], MARGIN * distance
    for at in range(len(it.target)):
        path.coefficients[point, at] = it.target[at]
        loss += it.gradient[at] * (it.target[at] - it.coefficients[at])
    path.deviances[point] = 2 * loss
    path.errors[point] = 2 * radius * (_shrinkage(problem, it) + 2 * radius)
    if problem.is_linear:
        loss = max(loss, 1e-12 * n_rows)
        path.deviances[point] = n_rows * (math.log(loss / null_loss) + _LOG_OF_1000)
        path.errors[point] *= n_rows / (2 * loss)
    path.violations[point] = math.nan if distance else 0.0

    path.slopes[point] = _n_slopes(problem, it, radius)


@inner
def _n_slopes(problem: Regression, it: Iterate, radius: float) -> float:
    """Count those that are not 0 anywhere within this distance of the target."""
    n_slopes = 0.0
    for group, factor in enumerate(problem.penalties):
        squared = 0.0
        for at in range(problem.starts[group], problem.starts[group + 1]):
            squared += it.target[at] ** 2 * max(it.hessian[at, at], 1e-12)
        if factor and squared > _COLLINEARITY * radius**2:
            n_slopes += problem.sizes[group]
    return n_slopes


@inner
def _best_hope(
    problem: Regression, it: Iterate, path: Path, point: int, cost: float, n_rows: float
) -> float:
    """The EBIC of a later point that had no shrinkage left, and yet had lost some of its slopes."""
    gain = 0.0
    for group, factor in enumerate(problem.penalties):
        for at in range(problem.starts[group], problem.starts[group + 1] * (factor < math.inf)):
            gain += _COLLINEARITY * it.gradient[at] ** 2 / max(it.hessian[at, at], 1e-12)
    gain *= n_rows / (2 * it.losses[0]) if problem.is_linear else 1.0
    return float(path.deviances[point] - gain + _LASTING * cost * _n_slopes(problem, it, 0.0))
