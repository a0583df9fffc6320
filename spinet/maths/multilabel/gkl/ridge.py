"""Kernel ridge regression with an intercept, and each row's exact outputs without its cluster."""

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

    def __init__(self, gram: Floats, penalty: float, clusters: Integers, judged: Integers) -> None:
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
        self._to_residuals = _invert_by_cluster(inverse, clusters)[judged]

    def solve(self, targets: sparse.csc_array) -> Solution:
        weights, judged = (targets.T @ self._to_weights).T, self._judged
        unseen = -(self._to_residuals @ weights)
        hits = targets[judged].tocoo()
        unseen[hits.coords] += hits.data
        return Solution(weights, self._to_intercept @ targets, unseen, self._penalty)


def held_out_error(gram: Array, labels: Flags, clusters: Integers, penalty: float) -> float:
    """The labels' squared error. Single precision is enough to compare settings, and faster."""
    shifted = gram.astype(np.float32)
    shifted[np.diag_indices_from(shifted)] += penalty
    factor = linalg.cholesky(shifted.T, lower=True, overwrite_a=True, check_finite=False)
    root = linalg.lapack.strtri(factor, lower=True, overwrite_c=True)[0]  # inverse = root.T @ root
    weights = root.T @ (root @ (labels - labels.mean(axis=0)).astype(np.float32))
    residuals = weights / np.einsum("ij,ij->j", root, root)[:, None]
    if len(tied := np.flatnonzero(np.bincount(clusters)[clusters] > 1)):
        columns, theirs = root[:, tied], np.unique(clusters[tied], return_inverse=True)[1]
        residuals[tied] = _invert_by_cluster(columns.T @ columns, theirs) @ weights[tied]
    return float(np.mean(residuals**2, dtype=float))


def _invert_by_cluster(inverse: Array, clusters: Integers) -> sparse.csr_array:
    """Invert each cluster's block. Times the weights, that is its residuals when left out."""
    order, sizes = np.argsort(clusters, kind="stable"), np.bincount(clusters)
    rows, columns, values = [], [], []
    for size in np.unique(sizes):
        members = order[sizes[clusters[order]] == size].reshape(-1, size)
        down, across = np.broadcast_arrays(members[:, :, None], members[:, None, :])
        rows.append(down.ravel())
        columns.append(across.ravel())
        values.append(np.linalg.inv(inverse[down, across]).ravel())
    places = np.concatenate(rows), np.concatenate(columns)
    return sparse.csr_array((np.concatenate(values), places), shape=inverse.shape)
