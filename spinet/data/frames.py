"""What the estimators accept from Python: arrays, sparse matrices and data frames."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import validate_data

from spinet.core.arrays import Array, Matrix, blocks


def checked_matrix(estimator: BaseEstimator, data: Any, **options: Any) -> Matrix:
    """Validate as scikit-learn does, which also records or checks the column names."""
    matrix: Matrix = validate_data(estimator, data, accept_sparse="csr", **options)
    if not sparse.issparse(matrix):
        return matrix
    canonical = sparse.csr_array(matrix, copy=True)
    canonical.sum_duplicates()
    canonical.eliminate_zeros()
    return canonical


def as_sparse(matrix: Array | sparse.csr_array) -> sparse.csr_array:
    """Convert in blocks, as SciPy's own conversion needs 16 bytes more for each non-zero."""
    if not isinstance(matrix, np.ndarray) or len(parts := blocks(*matrix.shape)) <= 1:
        return sparse.csr_array(matrix)
    return sparse.vstack([sparse.csr_array(matrix[rows]) for rows in parts], format="csr")


def column_names(data: Any, n_columns: int) -> list[str]:
    """A data frame's own names, or else the columns' positions."""
    return [str(name) for name in getattr(data, "columns", range(n_columns))]
