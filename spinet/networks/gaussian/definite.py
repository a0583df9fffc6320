"""Mend a correlation matrix that no data could have, as pairwise and polychoric ones can be."""

import numpy as np

from spinet.core.arrays import Flags, Floats
from spinet.core.parallel import stop_if_interrupted

_LEAST_EIGENVALUE = 1e-8
_ROOM = 0.05  # the eigenvalue that a completion aims for, so that it ends well inside
_MOST_ROUNDS = 200
_TOLERANCE = 1e-7


def is_positive_definite(matrix: Floats) -> bool:
    return bool(np.linalg.eigvalsh(matrix)[0] > _LEAST_EIGENVALUE)


def completed(correlations: Floats, unknown: Flags) -> Floats:
    """With values for the unknown pairs that make it positive definite, if there are any such."""
    matrix = np.where(unknown, 0.0, correlations)
    for _ in range(_MOST_ROUNDS if unknown.any() else 0):
        if is_positive_definite(matrix):
            break
        matrix = np.where(unknown, _with_eigenvalues_from(_ROOM, matrix), correlations)
    return matrix


def nearest_correlations(matrix: Floats) -> Floats:
    """By alternating projections (Higham 2002), as R's `nearPD` finds them."""
    correction = np.zeros_like(matrix)
    for _ in range(_MOST_ROUNDS):
        before = matrix
        matrix = _with_eigenvalues_from(0, before - correction)
        correction = matrix - (before - correction)
        np.fill_diagonal(matrix, 1)
        if np.abs(matrix - before).max() < _TOLERANCE:
            break
    matrix = _with_eigenvalues_from(10 * _LEAST_EIGENVALUE, matrix)
    nearest: Floats = matrix / np.sqrt(np.outer(matrix.diagonal(), matrix.diagonal()))
    return nearest


def _with_eigenvalues_from(least: float, matrix: Floats) -> Floats:
    stop_if_interrupted()
    eigenvalues, vectors = np.linalg.eigh(matrix)
    lifted: Floats = vectors * eigenvalues.clip(min=least) @ vectors.T
    return (lifted + lifted.T) / 2
