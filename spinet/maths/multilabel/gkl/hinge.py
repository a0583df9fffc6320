"""Linear support vector machines for many outputs at once, by dual coordinate descent.

Each minimises |w|^2 / 2 + C sum max(0, 1 - y f(x))^2 (Hsieh and others 2008). The intercept is the
weight of a constant feature. One pass over a sparse row serves a whole block of outputs.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from spinet.compute.compiled import compiled
from spinet.compute.threads import Threads, stop_if_interrupted
from spinet.core.arrays import Array, Flags, Integers

_TOLERANCE = 0.003  # on the root mean square of the gradient, in margins
_MOST_PASSES = 60
_BLOCK = 32  # outputs, whose weights for one feature then fill two cache lines


class Hyperplanes(NamedTuple):
    weights: Array  # (features, outputs)
    intercepts: Array

    def margins(self, rows: sparse.csr_array) -> Array:
        margins: Array = rows @ self.weights + self.intercepts
        return margins


def fit_hinge(
    rows: sparse.csr_array,
    targets: sparse.csc_array,
    used: Integers,
    cost: float,
    threads: Threads,
) -> Hyperplanes:
    """Fit a hyperplane for each column of `targets`, to the `used` ones of the float32 rows."""
    n_outputs = targets.shape[1]
    found = Hyperplanes(np.empty((rows.shape[1], n_outputs), np.float32), np.empty(n_outputs))

    def fit_block(first: int) -> None:
        block = slice(first, first + _BLOCK)
        is_positive = targets[:, block].astype(bool).toarray(order="C")
        weights = np.zeros((rows.shape[1] + 1, is_positive.shape[1]), np.float32)
        duals, rng = np.zeros(is_positive.shape, np.float32), np.random.default_rng(0)
        for _ in range(_MOST_PASSES):
            stop_if_interrupted()
            order = rng.permutation(used)
            squares = _pass(
                rows.indptr, rows.indices, rows.data, is_positive, order, cost, duals, weights
            )
            if squares < _TOLERANCE**2 * len(used) * is_positive.shape[1]:
                break
        found.weights[:, block], found.intercepts[block] = weights[:-1], weights[-1]

    threads.map(fit_block, range(0, n_outputs, _BLOCK))
    return found


@compiled
def _pass(
    starts: Integers,
    columns: Integers,
    values: Array,
    is_positive: Flags,
    order: Integers,
    cost: float,
    duals: Array,
    weights: Array,
) -> float:
    """Minimise over each row's duals in turn. Return the sum of their squared gradients."""
    n_outputs, squares = weights.shape[1], 0.0
    margins, steps = np.empty(n_outputs, np.float32), np.empty(n_outputs, np.float32)
    for i in order:
        curvature = 1 + 0.5 / cost
        for output in range(n_outputs):
            margins[output] = weights[-1, output]
        for at in range(starts[i], starts[i + 1]):
            value, of_feature = values[at], weights[columns[at]]
            curvature += value * value
            for output in range(n_outputs):
                margins[output] += value * of_feature[output]
        for output in range(n_outputs):
            sign, dual = 1 if is_positive[i, output] else -1, duals[i, output]
            gradient = sign * margins[output] - 1 + dual * 0.5 / cost
            change = max(-gradient / curvature, -dual)
            squares += (change * curvature) ** 2
            duals[i, output] += change
            steps[output] = sign * change
            weights[-1, output] += steps[output]
        for at in range(starts[i], starts[i + 1]):
            value, of_feature = values[at], weights[columns[at]]
            for output in range(n_outputs):
                of_feature[output] += value * steps[output]
    return squares
