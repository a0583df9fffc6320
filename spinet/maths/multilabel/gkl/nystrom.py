"""Kernel ridge regression on a sample of anchors, in time and memory linear in the rows."""

from functools import lru_cache

import numpy as np
from scipy import linalg, sparse

from spinet.compute.threads import Threads
from spinet.core.arrays import Floats, Integers, blocks
from spinet.maths.multilabel.gkl.kernel import Kernel
from spinet.maths.multilabel.gkl.ridge import PENALTIES, Solution
from spinet.maths.multilabel.tuning import descend

_JITTER = 1e-13  # of the trace: anchors that are nearly alike make the equations singular


def solve_nystrom(
    kernel: Kernel,
    features: sparse.csr_array,
    targets: sparse.csc_array,
    judged: Integers,
    first_penalty: float,
    threads: Threads,
) -> Solution:
    """The penalty is chosen by the exact leave-one-out error of the judged rows."""
    n_rows, gram, by_row = features.shape[0], kernel.gram(), targets.tocsr()
    scatter, cross = np.zeros_like(gram), np.zeros((targets.shape[1], len(gram)))
    mean, intercepts = np.zeros(len(gram)), np.ravel(targets.mean(axis=0))
    parts = blocks(n_rows, kernel.cells_per_row // 2)
    for done, rows in enumerate(parts, start=1):
        basis = kernel(features[rows])
        scatter += basis.T @ basis
        cross += by_row[rows].T @ basis
        mean += basis.sum(axis=0) / n_rows
        threads.progress(done, len(parts))
    scatter[np.diag_indices_from(scatter)] += _JITTER * scatter.trace()
    scatter -= n_rows * np.outer(mean, mean)
    cross -= n_rows * np.outer(intercepts, mean)
    centred, truth = kernel(features[judged]) - mean, by_row[judged].toarray()

    @lru_cache(maxsize=2)
    def solve(penalty: float) -> Solution:
        factor = linalg.cholesky(scatter + penalty * gram, lower=True, overwrite_a=True)
        weights: Floats = linalg.cho_solve((factor, True), cross.T)
        whitened = linalg.solve_triangular(factor, centred.T, lower=True)
        leverages = np.einsum("ij,ij->j", whitened, whitened) + 1 / n_rows
        residuals = (truth - intercepts - centred @ weights) / (1 - leverages[:, None])
        return Solution(weights, intercepts - mean @ weights, truth - residuals, penalty)

    return solve(
        descend(PENALTIES, first_penalty, lambda p: np.sum((truth - solve(p).unseen) ** 2))
    )
