"""An active-set Newton method for one node's L1-penalised logistic regression.

The gradient is always exact. The Hessian is kept, inverted, over steps and over values of lambda,
and is renewed only when the steps stop shrinking fast, or the loss has grown much flatter than it.
"""

import math
from typing import NamedTuple

import numpy as np

from app.arrays import Flags, Floats, Integers
from app.compiled import compiled, inner, inner_sums
from app.ising.solver.likelihood import Regression, evaluate
from app.ising.solver.patterns import cross_products

TOLERANCE = 1e-10  # on the optimality conditions: mean loss, standardised predictors
_MAX_STEPS = 200
_MAX_HALVINGS = 60
_SLOW = 0.45  # a step this large, beside the one before it, calls for a new Hessian
_NEAR = 0.01  # a jump that changes the loss by less than this share keeps the Hessian
_FLATTER = 3.0  # with rows at most this much flatter, the optimum is within two steps of the target
_NEGLIGIBLE = 0.2  # a row's curvature, as a share of lambda
_LONGEST_STEP = 0.3  # in log-odds
_RIDGE = 1e-7  # keeps the Hessian invertible when active columns are collinear


class Iterate(NamedTuple):
    """The solver's memory. Arrays of length one are the scalars that change."""

    coefficients: Floats
    loss: Floats
    gradient: Floats
    fitted: Floats
    target: Floats  # where the proposed step leads
    n_active: Integers
    active: Integers  # the columns that may move
    signs: Floats  # by column: the side of zero that it may take, or 0 while it is not active
    curvature: Floats  # by pattern: the weights of the Hessian that is kept
    hessian: Floats  # its rows, each computed when it is first needed
    has_row: Flags
    inverse: Floats  # the inverse of its active part, in the order of `active`
    origin: Floats  # where the last step began
    vector: Floats  # scratch space, in the order of `active`
    solved: Floats  # inverse @ vector


@compiled
def new_iterate(problem: Regression) -> Iterate:
    size, n_patterns = len(problem.scales), len(problem.counts)
    return Iterate(
        coefficients=np.zeros(size),
        loss=np.zeros(1),
        gradient=np.zeros(size),
        fitted=np.zeros(n_patterns),
        target=np.zeros(size),
        n_active=np.zeros(1, np.int64),
        active=np.zeros(size, np.int64),
        signs=np.zeros(size),
        curvature=np.zeros(n_patterns),
        hessian=np.empty((size, size)),
        has_row=np.zeros(size, np.bool_),
        inverse=np.empty((size, size)),
        origin=np.zeros(size),
        vector=np.zeros(size),
        solved=np.zeros(size),
    )


@inner
def restart(problem: Regression, it: Iterate, coefficients: Floats, penalty: float) -> None:
    for k in range(len(coefficients)):
        it.coefficients[k] = coefficients[k]
    before = it.loss[0]
    it.loss[0] = evaluate(problem, it.coefficients, it.fitted, it.gradient)
    if not abs(it.loss[0] - before) < _NEAR * it.loss[0]:
        _renew_hessian(problem, it)
    _check_hessian(problem, it, penalty)


@inner
def solve(problem: Regression, it: Iterate, penalty: float, close_enough: float) -> float:
    """Step towards the optimum at lambda = `penalty`, and return the distance that is left.

    Distance is the length of the next step in the Hessian's norm, so its unit is a standard
    error. That step is not taken, and `it.target` is its end. The result is 0 once the optimality
    conditions hold; pass `close_enough = 0` to insist on that.
    """
    previous = distance = math.inf
    for _ in range(_MAX_STEPS):
        if violation(problem, it, penalty) <= TOLERANCE:
            for k in range(len(it.target)):
                it.target[k] = it.coefficients[k]
            return 0.0
        distance = _propose(problem, it, penalty)
        if not distance <= _SLOW * previous:
            _renew_hessian(problem, it)
            distance = _propose(problem, it, penalty)
        if distance < close_enough and _is_near_in_every_slope(it):
            break
        _advance(problem, it, penalty)
        _check_hessian(problem, it, penalty)
        previous = distance
    return distance


@inner
def violation(problem: Regression, it: Iterate, penalty: float) -> float:
    """How far the coefficients are from meeting the optimality conditions."""
    worst = abs(it.gradient[-1]) / problem.totals[-1]
    for k in range(len(it.gradient) - 1):
        pull = it.gradient[k] / problem.scales[k]
        if it.coefficients[k]:
            worst = max(worst, abs(pull + math.copysign(penalty, it.coefficients[k])))
        else:
            worst = max(worst, abs(pull) - penalty)
    return float(worst)


@inner_sums
def apply_inverse(it: Iterate) -> None:
    """Set solved = inverse @ vector."""
    size, inverse, vector = it.n_active[0], it.inverse, it.vector
    for a in range(size):
        total = 0.0
        for b in range(size):
            total += inverse[a, b] * vector[b]
        it.solved[a] = total


@inner
def _is_near_in_every_slope(it: Iterate) -> bool:
    """Under separation a standard error is huge, and the quadratic model holds for much less."""
    longest = 0.0
    for k in range(len(it.target)):
        longest = max(longest, abs(it.target[k] - it.coefficients[k]))
    return longest < _LONGEST_STEP


@inner_sums
def _check_hessian(problem: Regression, it: Iterate, penalty: float) -> None:
    """Renew it if a row has lost much of its curvature, as distances would look too short."""
    counts, fitted, kept, n_flatter = problem.counts, it.fitted, it.curvature, 0
    for i in range(len(fitted)):
        now = fitted[i] * (1.0 - fitted[i]) + _NEGLIGIBLE * penalty + 1e-14
        n_flatter += _FLATTER * counts[i] * now < kept[i]
    if n_flatter:
        _renew_hessian(problem, it)


@inner
def _renew_hessian(problem: Regression, it: Iterate) -> None:
    """Take the curvature at the current point. The next proposal admits the columns again."""
    for i in range(len(it.fitted)):
        it.curvature[i] = problem.counts[i] * max(it.fitted[i] * (1.0 - it.fitted[i]), 1e-14)
    it.n_active[0] = 0
    it.signs[:] = 0.0
    it.has_row[:] = False


@inner
def _propose(problem: Regression, it: Iterate, penalty: float) -> float:
    """Minimise the quadratic model into `it.target`; return the length of the way there."""
    _admit_columns(problem, it, penalty)
    for k in range(len(it.target)):
        it.target[k] = it.coefficients[k]
    for a in range(it.n_active[0]):
        k = it.active[a]
        it.vector[a] = -it.gradient[k] - penalty * problem.scales[k] * it.signs[k]

    distance = 0.0
    while True:
        apply_inverse(it)
        share, blocker, squared_length = 1.0, -1, 0.0
        for a in range(it.n_active[0]):
            k = it.active[a]
            squared_length += it.solved[a] * it.vector[a]
            if problem.scales[k] and (it.target[k] + share * it.solved[a]) * it.signs[k] < 0:
                share, blocker = -it.target[k] / it.solved[a], a
        for a in range(it.n_active[0]):
            it.target[it.active[a]] += share * it.solved[a]
            it.vector[a] *= 1.0 - share
        distance += share * math.sqrt(abs(squared_length))
        if blocker < 0:
            return distance
        # A slope reached zero: it stops there, and the others go on without it.
        it.target[it.active[blocker]] = 0.0
        _release(it, blocker)


@inner
def _admit_columns(problem: Regression, it: Iterate, penalty: float) -> None:
    """Activate the intercept, every non-zero slope, and the zeros that want to move."""
    intercept = len(it.signs) - 1
    for k in range(intercept, -1, -1):
        if it.coefficients[k] or k == intercept:
            if not it.signs[k]:
                _admit(it, k, _project(problem, it, k))
            it.signs[k] = math.copysign(1.0, it.coefficients[k])

    for k in range(intercept):
        excess = abs(it.gradient[k]) / problem.scales[k] - penalty
        if it.signs[k] or excess <= TOLERANCE:
            continue
        pivot = _project(problem, it, k)
        # The active columns may absorb the pull. This is what keeps out a column's exact copy.
        sign = -math.copysign(1.0, it.gradient[k])
        absorbed = 0.0
        for a in range(it.n_active[0]):
            j = it.active[a]
            absorbed -= it.solved[a] * (it.gradient[j] + penalty * problem.scales[j] * it.signs[j])
        if sign * absorbed < 0.999 * excess * problem.scales[k]:
            _admit(it, k, pivot)
            it.signs[k] = sign


@inner
def _project(problem: Regression, it: Iterate, column: int) -> float:
    """Regress `column` on the active ones, into `it.solved`; return the curvature left over."""
    products = it.hessian[column]
    if not it.has_row[column]:
        cross_products(problem.patterns, column, it.curvature, problem.table, products)
        it.has_row[column] = True
    for a in range(it.n_active[0]):
        it.vector[a] = products[it.active[a]]
    apply_inverse(it)
    own = left_over = products[column]
    for a in range(it.n_active[0]):
        left_over -= it.vector[a] * it.solved[a]
    return float(max(left_over, _RIDGE * own))


@inner
def _admit(it: Iterate, column: int, pivot: float) -> None:
    """Border the inverse with the column that was just projected."""
    size, inverse, solved = it.n_active[0], it.inverse, it.solved
    for a in range(size):
        factor = solved[a] / pivot
        for b in range(size):
            inverse[a, b] += factor * solved[b]
        inverse[a, size] = inverse[size, a] = -factor
    inverse[size, size] = 1.0 / pivot
    it.active[size] = column
    it.n_active[0] += 1


@inner
def _release(it: Iterate, position: int) -> None:
    """Take one column out of the inverse, and move the last one into its place."""
    last, inverse, row = it.n_active[0] - 1, it.inverse, it.solved
    for b in range(last + 1):
        row[b] = inverse[position, b]
    for a in range(last + 1):
        factor = row[a] / row[position]
        for b in range(last + 1):
            inverse[a, b] -= factor * row[b]
    for b in range(last):
        inverse[position, b] = inverse[b, position] = inverse[last, b]
    inverse[position, position] = inverse[last, last]
    it.signs[it.active[position]] = 0.0
    it.active[position], it.vector[position] = it.active[last], it.vector[last]
    it.n_active[0] = last


@inner
def _advance(problem: Regression, it: Iterate, penalty: float) -> None:
    """Move to the target, or as far towards it as lowers the objective."""
    ceiling = _objective(problem, it, penalty) + 1e-12 * problem.totals[-1]  # allows for rounding
    origin = it.origin
    for k in range(len(origin)):
        origin[k], it.coefficients[k] = it.coefficients[k], it.target[k]
    for _ in range(_MAX_HALVINGS):
        it.loss[0] = evaluate(problem, it.coefficients, it.fitted, it.gradient)
        if _objective(problem, it, penalty) <= ceiling:
            return
        for k in range(len(origin)):
            it.coefficients[k] = 0.5 * (it.coefficients[k] + origin[k])
    restart(problem, it, origin, penalty)
    _renew_hessian(problem, it)


@inner
def _objective(problem: Regression, it: Iterate, penalty: float) -> float:
    total = it.loss[0]
    for k in range(len(it.coefficients)):
        if it.coefficients[k]:
            total += penalty * problem.scales[k] * abs(it.coefficients[k])
    return float(total)
