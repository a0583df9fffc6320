"""What the estimators accept from Python: matrices of numbers, and tables of any answers."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import validate_data

from spinet.core.arrays import Array, Matrix, blocks
from spinet.core.errors import InvalidInputError
from spinet.core.limits import NO_LIMITS
from spinet.data.source import Source, is_path
from spinet.data.table import Table
from spinet.interface.dataset import Dataset, table_of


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


def has_names(data: Any) -> bool:
    """Whether it is a file or a data frame, whose columns are matched by name."""
    return is_path(data) or hasattr(data, "columns")


def holds_only_numbers(data: Any) -> bool:
    if isinstance(data, pd.DataFrame):
        return all(map(pd.api.types.is_numeric_dtype, data.dtypes))
    if is_path(data) or isinstance(data, Dataset):
        return False
    return bool(sparse.issparse(data) or np.asarray(data).dtype.kind not in "OSU")


def holds_zero_one(matrix: Matrix) -> bool:
    """And no other value but NaN."""
    values = matrix if isinstance(matrix, np.ndarray) else matrix.data
    n_others = np.count_nonzero(values) - np.count_nonzero(values == 1)
    return bool(n_others == 0 or n_others == np.count_nonzero(np.isnan(values)))


def as_table(data: Any) -> Table:
    """What is in memory already needs no limit on its size."""
    if is_path(data) or isinstance(data, Dataset):
        return table_of(data)
    return Source.of(data).read(NO_LIMITS)


def training_table(estimator: BaseEstimator, data: Any) -> Table:
    """Read it, and record its columns as scikit-learn does."""
    table = as_table(data)
    estimator.n_features_in_ = len(table.columns)
    vars(estimator).pop("feature_names_in_", None)
    if has_names(data):
        estimator.feature_names_in_ = np.array(table.names, object)
    return table


def table_like_training(estimator: BaseEstimator, data: Any, names: list[str]) -> Table:
    """`names` are the training table's. Where either has none, columns match by position."""
    table = as_table(data)
    if has_names(data) and hasattr(estimator, "feature_names_in_"):
        return table
    if len(table.columns) != len(names):
        raise InvalidInputError(
            f"X has {len(table.columns)} features, but {type(estimator).__name__} is expecting "
            f"{len(names)} features as input."
        )
    pairs = zip(table.columns, names, strict=True)
    return replace(table, columns=[replace(column, name=name) for column, name in pairs])
