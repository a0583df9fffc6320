"""The members' coefficients: equation 4 of the paper."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from spinet.core.arrays import Flags, Floats, Integers

_WELL_POSED = 1e-9  # the least ridge, as a share of the largest term, that Cholesky is trusted with


@dataclass(frozen=True)
class Equations:
    """(G + B I + C P) beta = b, which minimises |Y - H|^2 + B |beta|^2 + C tr(H' L H)."""

    agreement: Floats  # G
    roughness: Floats  # P
    target: Floats  # b

    @staticmethod
    def of(votes: Floats, labelsets: Integers, labels: Flags) -> "Equations":
        """`votes` is (N, M, k), `labelsets` (M, k) and `labels` (N, K).

        A member votes on k labels only, so the equations add up label by label, and neither L nor
        the stacked votes are ever formed.
        """
        n_members = len(labelsets)
        (agreement, roughness), target = np.zeros((2, n_members, n_members)), np.zeros(n_members)
        pool, outside = _normalised_incidence(labels).T.tocsr(), ~labels.any(axis=1)
        for label in range(labels.shape[1]):
            members, slots = np.nonzero(labelsets == label)
            cast, pairs = votes[:, members, slots], np.ix_(members, members)
            block, pooled, apart = cast.T @ cast, pool @ cast, cast[outside]
            agreement[pairs] += block
            roughness[pairs] += block - apart.T @ apart - pooled.T @ pooled
            target[members] += np.where(labels[:, label], 1.0, -1.0) @ cast
        return Equations(agreement, roughness, target)

    def solve(self, ridge: float, hypergraph: float, n_members: int | None = None) -> Floats:
        """The coefficients of all members, or of the first few as an ensemble of their own."""
        kept = slice(n_members)
        normal = self.agreement[kept, kept] + hypergraph * self.roughness[kept, kept]
        normal[np.diag_indices_from(normal)] += ridge
        coefficients: Floats
        if ridge > _WELL_POSED * normal.max():
            coefficients = linalg.cho_solve(linalg.cho_factor(normal), self.target[kept])
        else:
            coefficients = linalg.lstsq(normal, self.target[kept], lapack_driver="gelsy")[0]
        return coefficients


def _normalised_incidence(labels: Flags) -> sparse.csr_array:
    """S in Zhou's Laplacian L = I - S S', with rows as vertices and labels as hyperedges."""
    rows, columns = np.nonzero(labels)
    values = 1 / np.sqrt(labels.sum(axis=1)[rows] * labels.sum(axis=0)[columns])
    return sparse.csr_array((values, (rows, columns)), shape=labels.shape)
