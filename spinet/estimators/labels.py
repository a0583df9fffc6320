"""The labels that an estimator is given: a matrix, a table of answers, tags, or columns of X."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_array

from spinet.core.errors import InvalidInputError
from spinet.core.limits import NO_LIMITS
from spinet.data.prepare.labels import LabelRequest, Labels, LabelSource, select_labels
from spinet.data.table import Table
from spinet.data.table.answers import polarity
from spinet.data.table.values import as_value
from spinet.estimators.inputs import (
    as_sparse,
    as_table,
    column_names,
    holds_only_numbers,
    holds_zero_one,
)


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
    own = as_table(y)
    labels = select_labels(own, LabelRequest(own.names), NO_LIMITS)
    return replace(labels, source=replace(labels.source, columns=[]))


def _names_columns(y: Any, table: Table) -> bool:
    if isinstance(y, str):
        return True
    is_short_list = isinstance(y, list) and len(y) != table.n_rows
    return is_short_list and all(isinstance(name, str) for name in y)


def _are_words(row: Any) -> bool:
    """Tags, and not a row of answers."""
    return any(isinstance(cell, str) and polarity(as_value(cell)) is None for cell in row)
