"""Kernel ridge regression with a free intercept, and its exact leave-one-out outputs."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from spinet.core.arrays import Array, Flags, Floats, Integers, blocks

PENALTIES = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)


@dataclass(frozen=True)
class Solution:
    weights: Floats  # (basis functions, outputs)
    intercepts: Floats
    unseen: Floats  # (judged rows, outputs): each row's outputs from a fit that was without it
    penalty: float


class ExactRidge:
    """One inverse serves any number of targets."""

    def __init__(self, gram: Floats, penalty: float, judged: Integers) -> None:
        """The Gram matrix is overwritten, as it is by far the largest array."""
        gram[np.diag_indices_from(gram)] += penalty
        factor = linalg.cholesky(gram.T, lower=True, overwrite_a=True, check_finite=False)
        inverse = linalg.lapack.dpotri(factor, lower=True, overwrite_c=True)[0].T
        totals = inverse.sum(axis=0) + inverse.sum(axis=1) - inverse.diagonal()
        self._to_intercept = totals / totals.sum()
        parts = blocks(len(gram), 8 * len(gram))
        for rows in parts:  # LAPACK fills one triangle
            inverse[rows, : rows.stop] += np.tril(inverse[: rows.stop, rows].T, rows.start - 1)
        for rows in parts:
            inverse[rows] -= np.outer(totals[rows], self._to_intercept)
        self._to_weights, self._penalty, self._judged = inverse, penalty, judged

    def solve(self, targets: sparse.csc_array) -> Solution:
        weights, judged = (targets.T @ self._to_weights).T, self._judged
        unseen = weights[judged] / -self._to_weights.diagonal()[judged, None]
        hits = targets[judged].tocoo()
        unseen[hits.coords] += hits.data
        return Solution(weights, self._to_intercept @ targets, unseen, self._penalty)


def leave_one_out_error(gram: Array, labels: Flags, penalty: float) -> float:
    """The labels' squared error. Single precision is enough to compare settings, and faster."""
    shifted = gram.astype(np.float32)
    shifted[np.diag_indices_from(shifted)] += penalty
    factor = linalg.cholesky(shifted.T, lower=True, overwrite_a=True, check_finite=False)
    root = linalg.lapack.strtri(factor, lower=True, overwrite_c=True)[0]  # inverse = root.T @ root
    weights = root.T @ (root @ (labels - labels.mean(axis=0)).astype(np.float32))
    residuals = weights / np.einsum("ij,ij->j", root, root)[:, None]
    return float(np.mean(residuals**2, dtype=float))
