"""Pick the point of a node's lasso path that has the lowest EBIC.

No value of lambda is ruled out by a guess, since EBIC can fall again late in a path. Instead every
point first gets a margin of error on its deviance and on its number of slopes: the early ones from
a bound, and the others from a rough solution. A point is then solved finely, and at last exactly,
for as long as within its margins it could win or could end the path early.
"""

import math
from typing import NamedTuple

import numpy as np

from spinet.compute.compiled import compiled, inner
from spinet.core.arrays import Flags, Floats, Integers
from spinet.maths.ising.solver.iterate import new_iterate
from spinet.maths.ising.solver.likelihood import Regression, regress
from spinet.maths.ising.solver.newton import restart, solve
from spinet.maths.ising.solver.path import bound_points_before, log_odds, record, start_path
from spinet.maths.ising.solver.patterns import Patterns
from spinet.maths.lasso_path import (
    MUST,
    Path,
    best_point,
    cost_of_slope,
    doubtful_point,
    ends_at,
    lowest_ebic,
    new_path,
    surely_continues,
)

_EMPTY = 1e-11  # With weights, the share of an empty cell is rounding, and not quite 0.
_PROHIBITIVE = 1.0  # No standardised slope is worth a lambda above 1/2.
_FINE = 1e-2  # how near to the optimum a second solution must be, in standard errors
_STRIDE = 6  # points between the warm starts of a leap
_WARM = 0.2  # how near those must be, as a share of a slope's shrinkage


class Search(NamedTuple):
    """What every node's search shares."""

    usable: Flags  # by column: it has at least two of each value
    gamma: float
    lambda_min: float
    min_sum: int
    # (p, p), at least 1: how many times filled gaps overstate a pair's evidence. A slope counts
    # that often in the EBIC, and its penalty grows by the root. Infinity bars the pair.
    inflation: Floats
    design_effects: Floats  # by node, at least 1
    # The rest changes the speed alone. With 0, 0 and infinity, every point is solved exactly.
    rough: float = 0.1  # how near to the optimum a first solution must be, in standard errors
    loose: float = 0.6  # the same, if the point cannot win even within those wider margins
    hopeless: float = 4.0  # leap while a slope has this many times its cost still to gain


class Choices(NamedTuple):
    """The chosen point of each node's path."""

    coefficients: Floats  # (p, p + r + 1): the items, the covariates and the intercept
    lambdas: Floats  # NaN for a node that could not be regressed
    violations: Floats
    explained: Floats  # the share of deviance
    empty_cells: Integers  # (p, p): how many cells of each pair's 2 by 2 table are empty

    @staticmethod
    def blank(patterns: Patterns) -> "Choices":
        p, width = patterns.n_items, patterns.n_columns
        return Choices(
            np.zeros((p, width)), np.zeros(p), np.zeros(p), np.zeros(p), np.zeros((p, p), np.int8)
        )


@compiled
def choose_points(patterns: Patterns, search: Search, nodes: Integers, choices: Choices) -> None:
    """Regress each of these nodes on the others, and keep the point with the lowest EBIC.

    The loss is the mean negative log-likelihood plus lambda times the L1 norm of the standardised
    slopes, on glmnet's grid of lambdas (Friedman, Hastie and Tibshirani 2010). A point with J
    slopes has the EBIC deviance + J (ln n + 2 gamma ln(p - 1)) (van Borkulo and others 2014).
    With a design effect d, the deviance and n are both divided by d.

    Parameters
    ----------
    patterns : Patterns
        The rows, with equal ones merged.
    search : Search
        The settings that all nodes share.
    nodes : ndarray of int
        The nodes to regress. Several threads may each take different ones.
    choices : Choices
        The output. Only the rows that belong to `nodes` are written.
    """
    n_predictors = search.usable.sum() - 1
    for node in nodes:
        problem = regress(patterns, node, search.usable, search.min_sum, search.inflation[node])
        n_rows, ones = problem.totals[-1], problem.hits[-1]
        if not search.usable[node] or (search.min_sum and min(ones, n_rows - ones) < 2):
            choices.coefficients[node, -1] = log_odds(ones, n_rows)
            choices.lambdas[node] = math.nan
            continue
        it, path = new_iterate(problem), new_path(patterns.n_columns)
        path.coefficients[0, -1] = log_odds(ones, n_rows)
        restart(problem, it, path.coefficients[0], _PROHIBITIVE)
        if len(patterns.covariates):
            solve(problem, it, _PROHIBITIVE, 0.0)
        start_path(problem, it, path, n_predictors)
        cost = cost_of_slope(n_rows, n_predictors, search.gamma, search.design_effects[node])

        # The three stages stand here, since Numba would compile the solver anew for each function.
        # Leap over the points that are too early to matter. They only get bounds.
        last = _last_hopeless_point(path, search, cost)
        for point in range(1, last + 1):
            if (last - point) % _STRIDE == 0:
                near = _WARM * math.sqrt(path.sure_gains[point]) if point < last else search.rough
                record(problem, it, path, point, solve(problem, it, path.lambdas[point], near))
        bound_points_before(path, last, _STRIDE)

        # Solve each further point roughly, until the path has surely ended.
        to_beat = math.inf
        for point in range(last + 1, len(path.lambdas)):
            if path.lambdas[point] < search.lambda_min or ends_at(path, point - 1, MUST):
                path.length[0] = point
                break
            near = search.loose
            for attempt in range(3):
                distance = solve(problem, it, path.lambdas[point], near)
                record(problem, it, path, point, distance)
                if distance <= search.rough or lowest_ebic(path, point, cost) >= to_beat:
                    break
                near = search.rough if attempt else distance  # One more step is mostly enough.
            at_worst = path.deviances[point] + path.errors[point] + cost * (it.n_active[0] - 1)
            to_beat = min(to_beat, at_worst)

        # Solve points finely and then exactly, until the winner is beyond doubt.
        while True:
            point = doubtful_point(path, cost)
            if point < 0:
                break
            restart(problem, it, path.coefficients[point], path.lambdas[point])
            near = 0.0 if path.is_fine[point] else _FINE
            distance = solve(problem, it, path.lambdas[point], near)
            record(problem, it, path, point, distance if near else 0.0)
            path.is_fine[point] = True
        _keep(problem, path, best_point(path, cost), node, choices)


@inner
def _keep(problem: Regression, path: Path, best: int, node: int, choices: Choices) -> None:
    n_rows, ones = problem.totals[-1], problem.hits[-1]
    for k in range(problem.patterns.n_columns):
        choices.coefficients[node, k] = path.coefficients[best, k]
    choices.lambdas[node] = path.lambdas[best]
    choices.violations[node] = path.violations[best]
    choices.explained[node] = 1 - path.deviances[best] / path.deviances[0]
    for k in range(problem.patterns.n_items):
        both, other = problem.hits[k], problem.totals[k]
        for cell in (both, other - both, ones - both, n_rows - ones - other + both):
            choices.empty_cells[node, k] += abs(cell) < _EMPTY * n_rows


@inner
def _last_hopeless_point(path: Path, search: Search, cost: float) -> int:
    last = 0
    while (
        last + 1 < len(path.lambdas)
        and path.lambdas[last + 1] >= search.lambda_min
        and path.sure_gains[last + 1] > search.hopeless * cost
        and surely_continues(path, last + 1)
    ):
        last += 1
    return last
