"""Training rows that new rows are compared with."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from spinet.core.arrays import Array, Floats, Matrix
from spinet.core.compiled import compiled, inner_sums
from spinet.multilabel.views import View


@dataclass(frozen=True, eq=False)
class Anchors:
    view: View
    rows: Matrix  # as the view shows them, like the arguments below

    @property
    def cells_per_row(self) -> int:
        return int(max(self.rows.shape[0], self.view.cells_per_row))

    def mean_squared_distance(self) -> float:
        centre = np.ravel(self.rows.mean(axis=0))
        return float(2 * (self._squared_lengths.mean() - centre @ centre))

    def products(self, rows: Matrix) -> Floats:
        if isinstance(rows, np.ndarray):
            if len(rows) == 1 and self._singles is not None:
                return _products_with(self._singles, np.ascontiguousarray(rows[0], float))[None]
            return np.asarray(rows @ self._transposed)
        values: Floats = safe_sparse_dot(rows, self._transposed, dense_output=True)
        return values

    def squared_distances(self, rows: Matrix) -> Floats:
        values = self.products(rows)
        values *= -2
        values += _squared_lengths(rows)[:, None]
        values += self._squared_lengths
        return np.maximum(values, 0, out=values)

    @cached_property
    def _singles(self) -> Array | None:
        """The rows in half the memory, if that is exact. Reading them is what one row waits for."""
        with np.errstate(over="ignore"):
            singles = np.ascontiguousarray(self.rows, np.float32)
        return singles if np.array_equal(singles, self.rows) else None

    @cached_property
    def _transposed(self) -> Matrix:
        return self.rows.T if isinstance(self.rows, np.ndarray) else self.rows.T.tocsr()

    @cached_property
    def _squared_lengths(self) -> Floats:
        return _squared_lengths(self.rows)


def _squared_lengths(rows: Matrix) -> Floats:
    is_dense = isinstance(rows, np.ndarray)
    lengths: Floats = np.vecdot(rows, rows) if is_dense else row_norms(rows, squared=True)
    return lengths


@compiled
def _products_with(singles: Array, row: Floats) -> Floats:
    """Summed in double precision, which BLAS does not offer."""
    products = np.empty(len(singles))
    for at in range(len(singles)):
        products[at] = _dot(singles[at], row)
    return products


@inner_sums
def _dot(singles: Array, row: Floats) -> float:
    total = 0.0
    for j in range(len(row)):
        total += singles[j] * row[j]
    return total


def warm_up() -> None:
    _products_with(np.zeros((1, 1), np.float32), np.zeros(1))
