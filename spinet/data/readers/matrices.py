"""A matrix of edges or correlations, sent in place of the answers that it came from."""

from collections.abc import Sequence

import numpy as np

from spinet.data.readers.reading import Reading
from spinet.data.table import Column, stack

_FEWEST_UNNAMED = 4  # a smaller table is symmetric by chance too often


def warn_of_square_matrix(reading: Reading, columns: Sequence[Column]) -> None:
    n_rows = columns[0].n_rows
    if n_rows < 3 or len(columns) not in (n_rows, n_rows + 1):
        return
    cells = columns[-n_rows:]
    has_row_names = len(columns) > n_rows and columns[0].values() == [own.name for own in cells]
    if has_row_names or (n_rows >= _FEWEST_UNNAMED and _is_symmetric(cells)):
        reading.warn(
            "square-matrix",
            "The rows mirror the columns, as in a matrix of edges or correlations. Estimating a "
            "network needs a row for each person. To import a network that you have, send its "
            "nodes, weights and thresholds to POST /v1/networks/import.",
        )


def _is_symmetric(columns: Sequence[Column]) -> bool:
    if any(column.categories is not None for column in columns):
        return False
    matrix = stack(columns)
    matrix.data = np.nan_to_num(matrix.data)
    diagonal = matrix.diagonal()
    has_edges = matrix.count_nonzero() > np.count_nonzero(diagonal)
    return bool(has_edges and np.ptp(diagonal) == 0 and not (matrix != matrix.T).nnz)
