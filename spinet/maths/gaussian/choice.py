"""Pick the point of the graphical lasso's path that has the lowest EBIC.

Every point is solved only until a bound shows that it cannot win. The bound comes from the duality
gap, so the winner is that of a path on which all are solved exactly. Only dense points, which are
slow to solve, are given up without that proof, and only where they lose by hundreds of edges.
"""

import math

import numpy as np

from spinet.compute.compiled import compiled, inner
from spinet.compute.threads import Progress, stop_if_interrupted
from spinet.core.arrays import Flags, Floats
from spinet.maths.gaussian.glasso import Glasso, Point, largest_penalty

_SHARES = np.geomspace(1, 0.01, 100)  # of the largest penalty: qgraph's grid
_STRIDE = 7  # points between the first looks
_TOLERANCES = (1e-2, 1e-3, 1e-4, 1e-6)
_WIDEST_GAP = 0.01
_HOPELESS_EDGES, _HOPELESS_SHARE = (
    200,
    0.25,
)  # A point would lose even without so many of its edges.


def grid(correlations: Floats, barred: Flags, lambda_min: float = 0) -> list[float]:
    """List the penalties in falling order, without the largest, which leaves no edge."""
    penalties = largest_penalty(correlations, barred) * _SHARES[1:]
    return [penalty for penalty in penalties.tolist() if penalty and penalty >= lambda_min]


def choose_point(
    correlations: Floats,
    barred: Flags,
    n_rows: float,
    gamma: float,
    lambda_min: float,
    progress: Progress,
) -> Point:
    cost = math.log(n_rows) + 4 * gamma * math.log(len(correlations))

    def ebic(point: Point) -> float:
        n_edges = (np.count_nonzero(point.precision) - len(correlations)) // 2
        return float(cost * n_edges + n_rows * _loss(correlations, point.precision))

    def with_fewer_edges(point: Point) -> float:
        n_edges = np.count_nonzero(point.precision) // 2
        return ebic(point) - cost * max(_HOPELESS_EDGES, _HOPELESS_SHARE * n_edges)

    def at_least(solver: Glasso, point: Point) -> tuple[float, float]:
        stop_if_interrupted()
        penalty, precision = point.penalty, point.precision
        loss, n_edges = _lower_bounds(correlations, barred, penalty, precision, solver.covariances)
        return n_rows * loss, cost * n_edges

    penalties, solver = grid(correlations, barred, lambda_min), Glasso(correlations, barred)
    best = Point(solver.penalty, np.eye(len(correlations)), True)

    # First looks find a good point, so that most others can be given up early.
    looks, rough, hopes = {}, {}, []
    for penalty in penalties[::_STRIDE]:
        point = solver.solve(penalty, 1e-3)
        looks[penalty], rough[penalty] = at_least(solver, point), ebic(point)
        hopes.append(with_fewer_edges(point))
    if rough:
        solver = Glasso(correlations, barred)
        best = min(best, solver.solve(min(rough, key=rough.__getitem__)), key=ebic)
    to_beat = ebic(best)
    # The loss grows with the penalty. Where it alone is too large, it is so for all larger ones.
    too_large = min(
        (looked_at for looked_at, (loss, _) in looks.items() if loss > to_beat), default=math.inf
    )

    solver = Glasso(correlations, barred)
    for done, penalty in enumerate(penalties, start=1):
        progress(done, len(penalties))
        if penalty >= too_large or penalty == best.penalty:
            continue
        look = (done - 1) // _STRIDE
        if min(hopes[look : look + 2]) > to_beat:
            continue
        points = (solver.solve(penalty, tolerance) for tolerance in _TOLERANCES)
        if all(sum(at_least(solver, point)) <= to_beat for point in points):
            best = min(best, solver.solve(penalty), key=ebic)
            to_beat = ebic(best)
    return best


def _loss(correlations: Floats, precision: Floats) -> float:
    return float(np.vdot(correlations, precision) - np.linalg.slogdet(precision)[1])


@compiled
def _lower_bounds(
    correlations: Floats, barred: Flags, penalty: float, precision: Floats, covariances: Floats
) -> tuple[float, int]:
    """On the optimum's loss, tr(R K) - log det K, and on its edges, from a rough K and W."""
    p = len(precision)
    feasible, loss, size = np.eye(p), -_log_determinant(precision.copy()), 0.0
    for j in range(p):
        loss += precision[j, j]
        for k in range(j):
            loss += 2 * correlations[j, k] * precision[j, k]
            size += 2 * abs(precision[j, k])
            shift = covariances[j, k] - correlations[j, k]
            if precision[j, k]:
                shift = math.copysign(penalty, precision[j, k])
            elif not barred[j, k]:
                shift = min(max(shift, -penalty), penalty)
            feasible[j, k] = correlations[j, k] + shift
    gap = loss + penalty * size - _log_determinant(feasible) - p
    if not gap < _WIDEST_GAP:  # or NaN, from a matrix that is not positive definite
        return -math.inf, 0

    # As log det is self-concordant, the optimum is within this radius in the Hessian's norm.
    radius = 2 * math.sqrt(abs(gap) + 1e-12 * p)
    product, squared_slope, n_edges = precision @ correlations, 0.0, 0
    for j in range(p):
        squared_slope += (product[j, j] - 1) ** 2
        for k in range(j):
            squared_slope += 2 * product[j, k] * product[k, j]
            variance = (precision[j, j] * precision[k, k] + precision[j, k] ** 2) / 2
            n_edges += precision[j, k] ** 2 > radius**2 * variance
    return loss - radius * math.sqrt(abs(squared_slope)), n_edges


@inner
def _log_determinant(matrix: Floats) -> float:
    """The matrix is symmetric and given by its lower triangle. It is overwritten."""
    total = 0.0
    for j in range(len(matrix)):
        pivot = matrix[j, j]
        if not pivot > 0:
            return math.nan
        total += math.log(pivot)
        for i in range(j + 1, len(matrix)):
            matrix[j, i] = matrix[i, j]
            factor = matrix[i, j] / pivot
            for k in range(j + 1, i + 1):
                matrix[i, k] -= factor * matrix[j, k]
    return total
