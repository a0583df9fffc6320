"""The Hessian that is kept over steps, and its inverse on the active columns."""

from spinet.compute.compiled import inlined, inner, inner_sums
from spinet.maths.ising.solver.iterate import Iterate
from spinet.maths.ising.solver.likelihood import COVARIATE_RIDGE, Regression
from spinet.maths.ising.solver.matrices import add_outer, multiply
from spinet.maths.ising.solver.patterns import column_totals, cross_products

_STEEPEST = 3.0  # with a Hessian at most this much too steep, the optimum is near the target
_NEGLIGIBLE = 0.02  # curvature beyond that, per row and as a share of lambda
_WORTH_SCALING = 0.85
_RIDGE = 1e-7  # keeps the Hessian invertible when active columns are collinear


@inlined
def apply_inverse(it: Iterate) -> None:
    """Set solved = inverse @ vector."""
    multiply(it.inverse, it.vector, it.n_active[0], it.solved)


@inner_sums
def check_hessian(problem: Regression, it: Iterate, penalty: float) -> None:
    """Keep it from being much steeper than the loss, as distances would then look too short."""
    counts, fitted, kept = problem.counts, it.fitted, it.curvature
    now = before = excess = 0.0
    for i in range(len(fitted)):
        curvature = counts[i] * _curvature(fitted[i])
        now, before = now + curvature, before + kept[i]
        excess += max(kept[i] - _STEEPEST * curvature, 0.0)
    if excess > _NEGLIGIBLE * penalty * problem.totals[-1]:
        renew_hessian(problem, it)
    elif now < _WORTH_SCALING * before:
        _scale_hessian(it, now / before)


@inlined
def _curvature(probability: float) -> float:
    return max(probability * (1.0 - probability), 1e-14)


@inner
def _scale_hessian(it: Iterate, factor: float) -> None:
    """Towards separation all rows flatten together, and this costs far less than a new Hessian."""
    for i in range(len(it.curvature)):
        it.curvature[i] *= factor
    for k in range(len(it.has_row)):
        for other in range(len(it.has_row) if it.has_row[k] else 0):
            it.hessian[k, other] *= factor
    reciprocal = 1.0 / factor
    for a in range(it.n_active[0]):
        for b in range(it.n_active[0]):
            it.inverse[a, b] *= reciprocal


@inner
def renew_hessian(problem: Regression, it: Iterate) -> None:
    """Take the curvature at the current point. The next proposal admits the columns again."""
    for i in range(len(it.fitted)):
        it.curvature[i] = problem.counts[i] * _curvature(it.fitted[i])
    it.n_active[0] = 0
    it.signs[:] = 0.0
    it.has_row[:] = False
    it.last_step[:] = 0.0


@inlined
def project(problem: Regression, it: Iterate, column: int) -> float:
    """Regress `column` on the active ones, into `it.solved`; return the curvature left over."""
    products, totals = it.hessian[column], it.hessian[-1]
    if not it.has_row[-1]:
        column_totals(problem.patterns, it.curvature, problem.table, totals)
        it.has_row[-1] = True
    if not it.has_row[column]:
        cross_products(problem.patterns, column, it.curvature, totals, problem.table, products)
        if not problem.scales[column]:
            products[column] += COVARIATE_RIDGE
        it.has_row[column] = True
    for a in range(it.n_active[0]):
        it.vector[a] = products[it.active[a]]
    apply_inverse(it)
    diagonal = left_over = products[column]
    for a in range(it.n_active[0]):
        left_over -= it.vector[a] * it.solved[a]
    return float(max(left_over, _RIDGE * diagonal))


@inlined
def admit(it: Iterate, column: int, pivot: float) -> None:
    """Border the inverse with the column that was just projected."""
    size, inverse, solved = it.n_active[0], it.inverse, it.solved
    add_outer(inverse, solved, size, 1.0 / pivot)
    for a in range(size):
        inverse[a, size] = inverse[size, a] = -solved[a] / pivot
    inverse[size, size] = 1.0 / pivot
    it.active[size] = column
    it.n_active[0] += 1


@inner
def release(it: Iterate, position: int) -> None:
    """Take one column out of the inverse, and move the last one into its place."""
    last, inverse, row = it.n_active[0] - 1, it.inverse, it.solved
    for b in range(last + 1):
        row[b] = inverse[position, b]
    add_outer(inverse, row, last + 1, -1.0 / row[position])
    for b in range(last):
        inverse[position, b] = inverse[b, position] = inverse[last, b]
    inverse[position, position] = inverse[last, last]
    it.signs[it.active[position]] = 0.0
    it.active[position], it.vector[position] = it.active[last], it.vector[last]
    it.n_active[0] = last
