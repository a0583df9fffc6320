"""An active-set Newton method for one node's L1-penalised logistic regression.

The gradient is always exact. The Hessian is kept, inverted, over steps and over values of lambda,
and is renewed only when the steps stop shrinking fast, or the loss has grown much flatter than it.
"""

import math

from spinet.compute.compiled import inlined, inner
from spinet.core.arrays import Floats
from spinet.maths.ising.solver.hessian import (
    admit,
    apply_inverse,
    check_hessian,
    project,
    release,
    renew_hessian,
)
from spinet.maths.ising.solver.iterate import Iterate
from spinet.maths.ising.solver.likelihood import Regression, evaluate

TOLERANCE = 1e-10  # on the optimality conditions: mean loss, standardised predictors
_MAX_STEPS = 400  # with those that only renew the Hessian
_MAX_HALVINGS = 60
_SLOW = 0.45  # a step this large, beside the one before it, calls for a new Hessian
_NEAR = 0.025  # a jump that changes the loss by less than this share keeps the Hessian
_FARTHEST_SECANT = 10.0  # a step says nothing of one that is this many times as long
_LONGEST_STEP = 0.3  # in log-odds


@inner
def restart(problem: Regression, it: Iterate, coefficients: Floats, penalty: float) -> None:
    for k in range(len(coefficients)):
        it.coefficients[k] = coefficients[k]
    before, it.proposed_at[0] = it.loss[0], math.nan
    it.loss[0] = evaluate(problem, it.coefficients, it.fitted, it.gradient)
    if not abs(it.loss[0] - before) < _NEAR * it.loss[0]:
        renew_hessian(problem, it)
    check_hessian(problem, it, penalty)


@inner
def solve(problem: Regression, it: Iterate, penalty: float, close_enough: float) -> float:
    """Step towards the optimum at lambda = `penalty`, and return the distance that is left.

    Distance is the length of the next step in the Hessian's norm, so its unit is a standard
    error. That step is not taken, and `it.target` is its end. A further call at the same penalty
    goes on from there.

    Parameters
    ----------
    problem : Regression
    it : Iterate
        The starting point, which is moved in place.
    penalty : float
    close_enough : float
        The distance at which to stop. With 0, it steps until the optimality conditions hold, and
        returns 0.
    """
    expected = math.inf
    for _ in range(_MAX_STEPS):
        if it.proposed_at[0] != penalty:
            it.distance[0] = _propose(problem, it, penalty)
            if it.distance[0] > expected:
                renew_hessian(problem, it)
                expected = math.inf
                continue
            it.proposed_at[0] = penalty
        if it.distance[0] < close_enough and _is_near_in_every_slope(it):
            break
        _advance(problem, it, penalty)
        it.proposed_at[0] = math.nan
        if not close_enough and violation(problem, it, penalty) <= TOLERANCE:
            for k in range(len(it.target)):
                it.target[k] = it.coefficients[k]
            return 0.0
        check_hessian(problem, it, penalty)
        expected = _SLOW * it.distance[0]
    return float(it.distance[0])


@inlined
def violation(problem: Regression, it: Iterate, penalty: float) -> float:
    """How far the coefficients are from meeting the optimality conditions."""
    worst = 0.0
    for k in range(problem.patterns.n_items, len(it.gradient)):
        worst = max(worst, abs(it.gradient[k]) / problem.totals[-1])
    for k in range(problem.patterns.n_items):
        pull = it.gradient[k] / problem.scales[k]
        if it.coefficients[k]:
            worst = max(worst, abs(pull + math.copysign(penalty, it.coefficients[k])))
        else:
            worst = max(worst, abs(pull) - penalty)
    return float(worst)


@inlined
def _is_near_in_every_slope(it: Iterate) -> bool:
    """Under separation a standard error is huge, and the quadratic model holds for much less."""
    longest = 0.0
    for k in range(len(it.target)):
        longest = max(longest, abs(it.target[k] - it.coefficients[k]))
    return longest < _LONGEST_STEP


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
        release(it, blocker)


@inlined
def _admit_columns(problem: Regression, it: Iterate, penalty: float) -> None:
    """Activate what has no penalty, every non-zero slope, and the zeros that want to move."""
    n_items = problem.patterns.n_items
    for k in range(len(it.signs) - 1, -1, -1):
        if it.coefficients[k] or k >= n_items:
            if not it.signs[k]:
                admit(it, k, project(problem, it, k))
            it.signs[k] = math.copysign(1.0, it.coefficients[k])

    for k in range(n_items):
        if abs(it.gradient[k]) <= (penalty + TOLERANCE) * problem.scales[k] or it.signs[k]:
            continue
        pivot = project(problem, it, k)
        # The active columns may absorb the pull. This is what keeps out a column's exact copy.
        sign = -math.copysign(1.0, it.gradient[k])
        absorbed = 0.0
        for a in range(it.n_active[0]):
            j = it.active[a]
            absorbed -= it.solved[a] * (it.gradient[j] + penalty * problem.scales[j] * it.signs[j])
        if sign * absorbed < 0.999 * (abs(it.gradient[k]) - penalty * problem.scales[k]):
            admit(it, k, pivot)
            it.signs[k] = sign


@inner
def _advance(problem: Regression, it: Iterate, penalty: float) -> None:
    """Move to the target, or as far towards it as lowers the objective."""
    ceiling = _objective(problem, it, penalty) + 1e-12 * problem.totals[-1]  # allows for rounding
    _correct_target(it)
    origin = it.origin
    for k in range(len(origin)):
        origin[k], it.coefficients[k] = it.coefficients[k], it.target[k]
        it.last_change[k] = -it.gradient[k]
    for halvings in range(1, _MAX_HALVINGS + 2):
        it.loss[0] = evaluate(problem, it.coefficients, it.fitted, it.gradient)
        if halvings <= _MAX_HALVINGS and _objective(problem, it, penalty) <= ceiling:
            for k in range(len(origin)):
                it.last_step[k] = it.coefficients[k] - origin[k]
                it.last_change[k] += it.gradient[k]
            return
        for k in range(len(origin)):
            share = 0.5 if halvings < _MAX_HALVINGS else 0.0  # At last it goes back.
            it.coefficients[k] = origin[k] + share * (it.coefficients[k] - origin[k])
    renew_hessian(problem, it)


@inlined
def _correct_target(it: Iterate) -> None:
    """Broyden's secant correction: add what the kept Hessian got wrong about the last step.

    Steps along a path are alike, so this saves about every other one. It is safe, since it only
    chooses where the gradient is taken next: no distance is measured with it.
    """
    overlap = curvature = 0.0
    for k in range(len(it.target)):
        overlap += (it.target[k] - it.coefficients[k]) * it.last_change[k]
        curvature += it.last_step[k] * it.last_change[k]
    if not abs(overlap) < _FARTHEST_SECANT * curvature:
        return
    for a in range(it.n_active[0]):
        it.vector[a] = it.last_change[it.active[a]]
    apply_inverse(it)
    for a in range(it.n_active[0]):
        k = it.active[a]
        corrected = it.target[k] + overlap / curvature * (it.last_step[k] - it.solved[a])
        if corrected * it.target[k] > 0:
            it.target[k] = corrected


@inlined
def _objective(problem: Regression, it: Iterate, penalty: float) -> float:
    total = it.loss[0]
    for k in range(len(it.coefficients)):
        if it.coefficients[k]:
            total += penalty * problem.scales[k] * abs(it.coefficients[k])
    return float(total)
