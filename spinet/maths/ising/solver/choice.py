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
from spinet.maths.ising.solver.iterate import Iterate, new_iterate
from spinet.maths.ising.solver.likelihood import Regression, regress
from spinet.maths.ising.solver.newton import refine, restart, solve
from spinet.maths.ising.solver.path import (
    MAY,
    MUST,
    Path,
    bound_points_before,
    ends_at,
    log_odds,
    lowest_ebic,
    new_path,
    record,
    start_path,
    surely_continues,
)
from spinet.maths.ising.solver.patterns import Patterns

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
        it, path, effect = new_iterate(problem), new_path(problem), search.design_effects[node]
        path.coefficients[0, -1] = log_odds(ones, n_rows)
        restart(problem, it, path.coefficients[0], _PROHIBITIVE)
        if len(patterns.covariates):
            solve(problem, it, _PROHIBITIVE, 0.0)
        start_path(problem, it, path, n_predictors)
        cost = math.log(n_rows / effect) + 2 * search.gamma * math.log(max(n_predictors, 1))
        cost *= effect
        reached = _leap(problem, it, path, search, cost)
        length = _survey(problem, it, path, search, reached, cost)
        best = _settle(problem, it, path, length, cost)
        for k in range(patterns.n_columns):
            choices.coefficients[node, k] = path.coefficients[best, k]
        choices.lambdas[node] = path.lambdas[best]
        choices.violations[node] = path.violations[best]
        choices.explained[node] = 1 - path.deviances[best] / path.deviances[0]
        for k in range(patterns.n_items):
            both, other = problem.hits[k], problem.totals[k]
            for cell in (both, other - both, ones - both, n_rows - ones - other + both):
                choices.empty_cells[node, k] += abs(cell) < _EMPTY * n_rows


@inner
def _leap(problem: Regression, it: Iterate, path: Path, search: Search, cost: float) -> int:
    """Pass over the points that are too early to matter, and return the one that was solved.

    The others only get bounds. Should one of them matter after all, `_settle` solves it.
    """
    last = 0
    while (
        last + 1 < len(path.lambdas)
        and path.lambdas[last + 1] >= search.lambda_min
        and path.sure_gains[last + 1] > search.hopeless * cost
        and surely_continues(path, last + 1)
    ):
        last += 1
    for point in range(1, last):
        if (last - point) % _STRIDE == 0:
            solve(problem, it, path.lambdas[point], _WARM * math.sqrt(path.sure_gains[point]))
        for k in range(len(it.coefficients)):
            path.coefficients[point, k] = it.coefficients[k]
    if last:
        record(problem, it, path, last, solve(problem, it, path.lambdas[last], search.rough))
        bound_points_before(path, last)
    return last


@inner
def _survey(
    problem: Regression, it: Iterate, path: Path, search: Search, reached: int, cost: float
) -> int:
    """Solve each further point roughly until the path has surely ended; return its length."""
    to_beat = math.inf
    for point in range(reached + 1, len(path.lambdas)):
        penalty = path.lambdas[point]
        if penalty < search.lambda_min or ends_at(path, point - 1, MUST):
            return point
        distance = solve(problem, it, penalty, search.loose)
        record(problem, it, path, point, distance)
        if distance > search.rough and lowest_ebic(path, point, cost) < to_beat:
            distance = refine(problem, it, penalty, distance, distance)  # one step is mostly enough
            record(problem, it, path, point, distance)
        if distance > search.rough and lowest_ebic(path, point, cost) < to_beat:
            record(problem, it, path, point, refine(problem, it, penalty, distance, search.rough))
        at_worst = path.deviances[point] + path.errors[point] + cost * (it.n_active[0] - 1)
        to_beat = min(to_beat, at_worst)
    return len(path.lambdas)


@inner
def _settle(problem: Regression, it: Iterate, path: Path, length: int, cost: float) -> int:
    """Solve points more closely until the winner is beyond doubt, and return it."""
    while True:
        best, lowest = 0, math.inf
        for point in range(length):
            ebic = lowest_ebic(path, point, cost)
            if ebic < lowest:
                best, lowest = point, ebic
        if math.isnan(path.violations[best]):
            _polish(problem, it, path, best)
            continue

        end = 0
        while end < best and not ends_at(path, end, MAY):
            end += 1
        if end == best:
            return best
        if ends_at(path, end, MUST):
            length = end + 1
        else:
            _polish(problem, it, path, end - 1)
            _polish(problem, it, path, end)


@inner
def _polish(problem: Regression, it: Iterate, path: Path, point: int) -> None:
    if not math.isnan(path.violations[point]):
        return
    restart(problem, it, path.coefficients[point], path.lambdas[point])
    if path.is_fine[point]:
        solve(problem, it, path.lambdas[point], 0.0)
        record(problem, it, path, point, 0.0)
    else:
        record(problem, it, path, point, solve(problem, it, path.lambdas[point], _FINE))
        path.is_fine[point] = True
