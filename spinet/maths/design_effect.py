"""How far clusters and weights overstate the evidence in a sample.

This follows Rao and Scott's first-order correction, as Lumley and Scott (2015) apply it to
information criteria. With a design effect d, n rows hold the evidence of n / d independent ones.
"""

from collections.abc import Callable

import numpy as np

from spinet.compute.compiled import compiled
from spinet.core.arrays import Flags, Floats, Integers, blocks
from spinet.maths.design import Design

_BLOCK_CELLS = 1 << 20


def design_effects(
    design: Design, regressions: Callable[[Integers], tuple[Floats, Floats]], is_predictor: Flags
) -> Floats:
    """Compute each node's design effect, which is at least 1.

    With the weight v, a node's residual r and a centred predictor z, a row's score is v r z. The
    variance of the scores' totals by cluster is set against the sum of v r^2 z^2, which it would be
    in independent rows. The design effect is the mean of that ratio over the predictors.

    Parameters
    ----------
    design : Design
    regressions : callable
        It takes the positions of some rows, and gives their residuals by node and their centred
        predictors. Both are 0 where a value is missing.
    is_predictor : ndarray of shape (n_nodes, n_predictors)
        Which predictors each node's regression may use.
    """
    order, ends_cluster = design.by_cluster()
    sizes = np.zeros(design.n_rows)
    sizes[ends_cluster] = np.diff(np.flatnonzero(ends_cluster), prepend=-1)
    sums = np.zeros((5, *is_predictor.shape))
    for block in blocks(design.n_rows, sum(is_predictor.shape), _BLOCK_CELLS):
        residuals, predictors = map(np.ascontiguousarray, regressions(order[block]))
        _add_scores(residuals, predictors, design.weights[order[block]], sizes[block], sums)
    _, total, by_size, squares, if_independent = sums
    mean = total / design.n_rows
    variances = squares - 2 * mean * by_size + mean**2 * np.sum(sizes**2)
    counted = is_predictor & (if_independent > 0)
    ratios = np.divide(variances, if_independent, out=np.zeros(counted.shape), where=counted)
    effects: Floats = ratios.sum(axis=1) / counted.sum(axis=1).clip(min=1)
    return effects.clip(1, max(design.n_rows / 2, 1))


@compiled
def _add_scores(
    residuals: Floats, predictors: Floats, weights: Floats, sizes: Floats, sums: Floats
) -> None:
    """`sizes` has a cluster's size at its last row, and 0 at the others."""
    of_cluster, total, by_size, squares, if_independent = (
        sums[0], sums[1], sums[2], sums[3], sums[4],
    )  # fmt: skip
    for i, z in enumerate(predictors):
        for node, r in enumerate(residuals[i]):
            for k in range(len(z)):
                score = weights[i] * r * z[k]
                of_cluster[node, k] += score
                if_independent[node, k] += score * r * z[k]
            for k in range(len(z) if sizes[i] else 0):
                total[node, k] += of_cluster[node, k]
                by_size[node, k] += of_cluster[node, k] * sizes[i]
                squares[node, k] += of_cluster[node, k] ** 2
                of_cluster[node, k] = 0.0
