"""A proximal Newton method for the group lasso (Lee, Sun and Saunders 2014).

It minimises the loss plus lambda n times the sum over groups of penalty_g |b_g|. Each step
minimises the loss's quadratic model by block coordinate descent. The gradient is always exact, and
the Hessian is kept until the steps stop shrinking fast, or the loss has fallen far.
"""

import math
from typing import NamedTuple

import numpy as np

from spinet.compute.compiled import compiled, inlined, inner
from spinet.core.arrays import Floats
from spinet.maths.mixed.regression import TILE, Regression, evaluate, fill_hessian
from spinet.maths.vectors import add_multiple, dot

_MAX_STEPS, _MAX_SWEEPS, _MAX_HALVINGS = 200, 500, 40
_SLOW = 0.4  # a step this large, beside the one before it, calls for a new Hessian
_FAR = 0.2  # and so does a change of the loss by this share
_SWEEP_SHARE = 0.02  # The descent ends at a move of this share of what is close enough.
_TIE = 1 + 1e-9  # This keeps out the exact copy of a predictor, whose pull equals the penalty.


class Iterate(NamedTuple):
    coefficients: Floats
    losses: Floats  # now, and where the Hessian was taken
    gradient: Floats
    chances: Floats
    target: Floats  # where the proposed step leads
    hessian: Floats  # with the free coefficients eliminated
    pull: Floats  # the quadratic model's gradient at the target
    origin: Floats  # scratch space, as are the next two
    steps: Floats
    work: Floats


@compiled
def new_iterate(problem: Regression) -> Iterate:
    size, (n_values, n_outputs) = problem.free[-1] + 1, problem.scores.shape
    return Iterate(
        coefficients=np.zeros(size),
        losses=np.zeros(2),
        gradient=np.zeros(size),
        chances=np.zeros((0 if problem.is_linear else n_values, len(problem.weights))),
        target=np.zeros(size),
        hessian=np.zeros((size, size)),
        pull=np.zeros(size),
        origin=np.zeros(size),
        steps=np.zeros(size),
        work=np.zeros((n_outputs + 2, TILE)),
    )


@inner
def restart(problem: Regression, it: Iterate, coefficients: Floats) -> None:
    for at in range(len(coefficients)):
        it.coefficients[at] = it.target[at] = coefficients[at]
    it.losses[0] = evaluate(problem, it.coefficients, it.chances, it.work, it.gradient)


@compiled
def solve(problem: Regression, it: Iterate, penalty: float, close_enough: float) -> float:
    """Step towards the optimum at lambda n = `penalty`, and return the distance that is left.

    Distance is the length of the next step in the Hessian's norm, so its unit is a standard
    error. That step is not taken, and `it.target` is its end.
    """
    distance = expected = math.inf
    is_stale = False
    for _ in range(_MAX_STEPS):
        has_moved = abs(it.losses[0] - it.losses[1]) > _FAR * it.losses[0]
        if not it.losses[1] or (not problem.is_linear and (is_stale or has_moved)):
            fill_hessian(problem, it.chances, it.hessian)
            _eliminate_free(problem, it.hessian)
            it.losses[1], expected = it.losses[0] + 1e-300, math.inf
        distance = _propose(problem, it, penalty, _SWEEP_SHARE * close_enough)
        if distance < close_enough:
            break
        is_stale = distance > expected and not problem.is_linear
        if not is_stale:
            _advance(problem, it, penalty)
            expected = _SLOW * distance
    return distance


@inner
def _eliminate_free(problem: Regression, hessian: Floats) -> None:
    """Gaussian elimination. The descent then sees the slopes as if the rest followed each move."""
    for n_done, pivot in enumerate(problem.free):
        done = 0
        for row in range(len(hessian)):
            if done <= n_done and row == problem.free[done]:
                done += 1
            else:
                add_multiple(
                    hessian[row], -hessian[row, pivot] / hessian[pivot, pivot], hessian[pivot]
                )


@inner
def _propose(problem: Regression, it: Iterate, penalty: float, small: float) -> float:
    """Minimise the quadratic model into `it.target`, and return the length of the way there."""
    hessian, pull, target, reduced = it.hessian, it.pull, it.target, it.origin
    for at in range(len(pull)):
        reduced[at] = it.gradient[at]
    for pivot in problem.free:
        own, target[pivot] = reduced[pivot], it.coefficients[pivot]
        add_multiple(reduced, -own / hessian[pivot, pivot], hessian[pivot])
        reduced[pivot] = own
    for at in range(len(pull)):
        pull[at] = reduced[at]
    for at in range(len(pull)):
        if target[at] != it.coefficients[at]:
            add_multiple(pull, target[at] - it.coefficients[at], hessian[at])

    for _ in range(_MAX_SWEEPS):
        largest = 0.0
        for group, factor in enumerate(problem.penalties):
            if 0 < factor < math.inf:
                start, end = problem.starts[group], problem.starts[group + 1]
                largest = max(largest, _descend(it, start, end, penalty * factor))
        if largest < small**2:
            break

    squared = 0.0
    for at in range(len(pull)):
        squared += (target[at] - it.coefficients[at]) * (pull[at] - reduced[at])
        pull[at] = target[at] - it.coefficients[at]
    for pivot in problem.free[::-1]:
        pull[pivot] = -(reduced[pivot] + dot(hessian[pivot], pull)) / hessian[pivot, pivot]
        target[pivot] += pull[pivot]
        squared += reduced[pivot] ** 2 / hessian[pivot, pivot]
    return math.sqrt(abs(squared))


@inlined
def _descend(it: Iterate, start: int, end: int, penalty: float) -> float:
    """Take a proximal gradient step in one group, which is exact for a single slope.

    Return its squared length. No eigenvalue of the group's block is above `steepest`.
    """
    hessian, pull, target, steps = it.hessian, it.pull, it.target, it.steps
    steepest, squared = 1e-12, 0.0
    for a in range(start, end):
        total = 0.0
        for b in range(start, end):
            total += abs(hessian[a, b])
        steepest = max(steepest, total)
    for a in range(start, end):
        squared += (steepest * target[a] - pull[a]) ** 2
    size = math.sqrt(squared)
    shrinkage = 1 - penalty / size if size > _TIE * penalty else 0.0
    for a in range(start, end):
        steps[a - start] = shrinkage * (target[a] - pull[a] / steepest) - target[a]
    moved = 0.0
    for a in range(start, end):
        if steps[a - start]:
            target[a] += steps[a - start]
            moved += steepest * steps[a - start] ** 2
            add_multiple(pull, steps[a - start], hessian[a])
    return moved


@inner
def _advance(problem: Regression, it: Iterate, penalty: float) -> None:
    """Move to the target, or as far towards it as lowers the objective."""
    ceiling = it.losses[0] * (1 + 1e-12) + _penalty(problem, it.coefficients, penalty) + 1e-10
    for at in range(len(it.origin)):
        it.origin[at] = it.coefficients[at]
    for halvings in range(_MAX_HALVINGS + 1):
        share = 0.5**halvings if halvings < _MAX_HALVINGS else 0.0
        for at in range(len(it.origin)):
            it.coefficients[at] = share * it.target[at] + (1 - share) * it.origin[at]
        it.losses[0] = evaluate(problem, it.coefficients, it.chances, it.work, it.gradient)
        if it.losses[0] + _penalty(problem, it.coefficients, penalty) <= ceiling:
            break


@inner
def _penalty(problem: Regression, coefficients: Floats, penalty: float) -> float:
    total = 0.0
    for group, factor in enumerate(problem.penalties):
        size = norm_of_group(problem, coefficients, group)
        total += penalty * factor * size if size else 0.0
    return total


@inner
def norm_of_group(problem: Regression, values: Floats, group: int) -> float:
    part = values[problem.starts[group] : problem.starts[group + 1]]
    return math.sqrt(dot(part, part))
