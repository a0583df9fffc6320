"""The members' coefficients: equation 4 of the paper."""

import numpy as np
from scipy import linalg, sparse

from app.arrays import Flags, Floats, Integers


def solve_coefficients(
    votes: Floats, labelsets: Integers, labels: Flags, ridge: float, hypergraph: float
) -> Floats:
    """Minimise |Y - H|^2 / 2 + ridge |beta|^2 / 2 + hypergraph tr(H' L H) / 2.

    `votes` is (N, M, k), `labelsets` (M, k) and `labels` (N, K). A member votes on k labels only,
    so the equations add up label by label, and neither L nor the stacked votes are ever formed.
    """
    n_members = len(labelsets)
    normal, target = ridge * np.eye(n_members), np.zeros(n_members)
    incidence, is_vertex = _normalised_incidence(labels), labels.any(axis=1)
    for label in range(labels.shape[1]):
        members, slots = np.nonzero(labelsets == label)
        cast = votes[:, members, slots]
        block = cast.T @ cast
        if hypergraph:
            inside, pooled = cast[is_vertex], incidence.T @ cast
            block += hypergraph * (inside.T @ inside - pooled.T @ pooled)
        normal[np.ix_(members, members)] += block
        target[members] += np.where(labels[:, label], 1.0, -1.0) @ cast
    # Least squares, because with no ridge the equations can be singular.
    coefficients: Floats = linalg.lstsq(normal, target, lapack_driver="gelsy")[0]
    return coefficients


def _normalised_incidence(labels: Flags) -> sparse.csr_array:
    """S in Zhou's Laplacian L = I - S S', with rows as vertices and labels as hyperedges."""
    rows, columns = np.nonzero(labels)
    values = 1 / np.sqrt(labels.sum(axis=1)[rows] * labels.sum(axis=0)[columns])
    return sparse.csr_array((values, (rows, columns)), shape=labels.shape)
