"""The Gaussian graphical model: an edge is a partial correlation."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular

from spinet.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class GaussianModel:
    weights: Floats  # (p, p), symmetric, with a zero diagonal

    @staticmethod
    def of_precision(precision: Floats) -> "GaussianModel":
        scales = np.sqrt(np.outer(precision.diagonal(), precision.diagonal()))
        weights = 0.0 - precision / scales  # and no -0.0
        np.fill_diagonal(weights, 0)
        return GaussianModel(weights)

    def mixing(self) -> Floats:
        """Independent standard normals times this are standard normals with these edges."""
        identity = np.eye(len(self.weights))
        factor = solve_triangular(np.linalg.cholesky(identity - self.weights), identity, lower=True)
        standardised: Floats = factor / np.linalg.norm(factor, axis=0)
        return standardised
