"""What the estimators accept as X and y: matrices of numbers, tables of any answers, and tags."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import check_array
from sklearn.utils.validation import validate_data

from spinet.core.arrays import Array, Matrix, blocks
from spinet.core.errors import InvalidInputError
from spinet.core.limits import NO_LIMITS
from spinet.data.readers.binary_arrays import sparse_columns
from spinet.data.readers.reading import Reading, ReadOptions
from spinet.data.source import Source, is_file
from spinet.data.table import Column, Table
from spinet.data.table.answers import polarity
from spinet.data.table.values import as_value
from spinet.interface.dataset import Dataset, table_of
from spinet.plan.labels import LabelRequest, Labels, LabelSource, select_labels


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
    return is_file(data) or hasattr(data, "columns")


def holds_only_numbers(data: Any) -> bool:
    if isinstance(data, pd.DataFrame):
        return all(map(pd.api.types.is_numeric_dtype, data.dtypes))
    if is_file(data) or isinstance(data, Dataset):
        return False
    if hasattr(data, "collect_schema"):  # from Polars
        return all(kind.is_numeric() for kind in data.collect_schema().dtypes())
    return bool(sparse.issparse(data) or np.asarray(data).dtype.kind not in "OSU")


def holds_zero_one(matrix: Matrix) -> bool:
    """Whether every value is 0, 1 or NaN."""
    values = matrix if isinstance(matrix, np.ndarray) else matrix.data
    n_others = np.count_nonzero(values) - np.count_nonzero(values == 1)
    return bool(n_others == 0 or n_others == np.count_nonzero(np.isnan(values)))


def as_table(data: Any) -> Table:
    """Read any data. What is in memory already needs no limit on its size."""
    if is_file(data) or isinstance(data, Dataset):
        return table_of(data)
    return Source.of(data).read(NO_LIMITS)


def training_table(estimator: BaseEstimator, data: Any, min_rows: int = 1) -> Table:
    """Read the training data, and record its columns as scikit-learn does."""
    if holds_only_numbers(data) and not has_names(data):
        return _table_of_matrix(estimator, data, ensure_min_samples=min_rows)
    table = as_table(data)
    estimator.n_features_in_ = len(table.columns)
    vars(estimator).pop("feature_names_in_", None)
    if has_names(data):
        estimator.feature_names_in_ = np.array(table.names, object)
    return table


def _table_of_matrix(estimator: BaseEstimator, data: Any, **options: Any) -> Table:
    """Name the columns by their positions. A sparse matrix stays sparse."""
    matrix = checked_matrix(estimator, data, ensure_all_finite="allow-nan", **options)
    if isinstance(matrix, np.ndarray):
        columns = [Column.from_cells("", cells.astype(float)) for cells in matrix.T]
    else:
        columns = sparse_columns(Reading(ReadOptions(), NO_LIMITS), matrix)
    return Table([replace(column, name=str(at)) for at, column in enumerate(columns)])


def table_like_training(estimator: BaseEstimator, data: Any, names: list[str]) -> Table:
    """Read new rows. Columns match by name if these and the training rows both have names."""
    if holds_only_numbers(data) and not has_names(data):
        table = _table_of_matrix(estimator, data, reset=False)
    else:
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


def labels_from(y: Any, table: Table | None) -> Labels:
    """`table` is X, if that has named columns. `source.columns` are those of X that hold labels."""
    if table is not None and (_names_columns(y, table) or (y is None and table.labels)):
        return select_labels(table, LabelRequest([y] if isinstance(y, str) else y), NO_LIMITS)
    if y is None:
        raise InvalidInputError(
            "A classifier requires y to be passed, but the target y is None. Give the labels, or "
            "the names of their columns in X."
        )
    if isinstance(y, list) and any(
        isinstance(tags, list | tuple | set) and _are_words(tags) for tags in y
    ):
        y = pd.Series([list(tags) for tags in y], name="y")
    if holds_only_numbers(y):
        options = {"accept_sparse": "csr", "ensure_all_finite": "allow-nan", "input_name": "y"}
        matrix = check_array(y, ensure_2d=False, **options)
        if isinstance(matrix, np.ndarray) and np.isnan(matrix).all():
            raise InvalidInputError("y holds only NaN. Give 0 for a label that a row lacks.")
        matrix = as_sparse(matrix.reshape(-1, 1) if matrix.ndim == 1 else matrix)
        if holds_zero_one(matrix) and not np.isnan(matrix.data).any():
            names, known = column_names(y, matrix.shape[1]), np.ones(matrix.shape[0], bool)
            return Labels(LabelSource([], None), names, known, matrix.astype(bool).toarray(), [])
    answers = as_table(y)
    labels = select_labels(answers, LabelRequest(answers.names), NO_LIMITS)
    return replace(labels, source=replace(labels.source, columns=[]))


def _names_columns(y: Any, table: Table) -> bool:
    if isinstance(y, str):
        return True
    is_short_list = isinstance(y, list) and len(y) != table.n_rows
    return is_short_list and all(isinstance(name, str) for name in y)


def _are_words(row: Any) -> bool:
    """Whether a row lists tags, and not yes/no answers."""
    return any(isinstance(cell, str) and polarity(as_value(cell)) is None for cell in row)
