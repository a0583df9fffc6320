"""Training rows that new rows are compared with."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spinet.core.arrays import Floats, Matrix
from spinet.maths.multilabel.scaling import Scaling


@dataclass(frozen=True, eq=False)
class Anchors:
    scaling: Scaling
    rows: Matrix  # as the scaling shows them, like the arguments below

    @property
    def cells_per_row(self) -> int:
        return int(max(self.rows.shape[0], self.scaling.cells_per_row))

    def mean_squared_distance(self) -> float:
        centre = np.ravel(self.rows.mean(axis=0))
        return float(2 * (self._squared_lengths.mean() - centre @ centre))

    def products(self, rows: Matrix) -> Floats:
        from sklearn.utils.extmath import safe_sparse_dot

        if isinstance(rows, np.ndarray):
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
    def _transposed(self) -> Matrix:
        return self.rows.T if isinstance(self.rows, np.ndarray) else self.rows.T.tocsr()

    @cached_property
    def _squared_lengths(self) -> Floats:
        return _squared_lengths(self.rows)


def _squared_lengths(rows: Matrix) -> Floats:
    from sklearn.utils.extmath import row_norms

    is_dense = isinstance(rows, np.ndarray)
    lengths: Floats = np.vecdot(rows, rows) if is_dense else row_norms(rows, squared=True)
    return lengths
