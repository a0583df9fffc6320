"""The one kernel that all members share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from app.arrays import Floats, Matrix
from app.multilabel.views import View


@dataclass(frozen=True, eq=False)
class Kernel:
    """Compares rows with the training rows: exp(-gamma |x - y|^2), or gamma x . y if linear."""

    view: View
    anchors: Matrix  # the training rows, as the view shows them
    gamma: float
    linear: bool

    @staticmethod
    def fit(
        view: View, features: sparse.csr_array, width: float, *, linear: bool = False
    ) -> "Kernel":
        """`width` is gamma in units of one over the mean squared distance."""
        anchors = view.apply(features)
        centre = np.ravel(anchors.mean(axis=0))
        mean_distance = 2 * (row_norms(anchors, squared=True).mean() - centre @ centre)
        return Kernel(
            view, anchors, width / mean_distance if mean_distance > 1e-12 else 1.0, linear
        )

    def gram(self) -> Floats:
        return self._compare(self.anchors)

    def __call__(self, features: sparse.csr_array) -> Floats:
        return self._compare(self.view.apply(features))

    def _compare(self, rows: Matrix) -> Floats:
        values: Floats = safe_sparse_dot(rows, self._transposed, dense_output=True)
        if self.linear:
            values *= self.gamma
            return values
        values *= 2
        values -= row_norms(rows, squared=True)[:, None]
        values -= self._squared_lengths
        values *= self.gamma
        return np.exp(np.minimum(values, 0, out=values), out=values)

    @cached_property
    def _transposed(self) -> Matrix:
        return self.anchors.T if isinstance(self.anchors, np.ndarray) else self.anchors.T.tocsr()

    @cached_property
    def _squared_lengths(self) -> Floats:
        lengths: Floats = row_norms(self.anchors, squared=True)
        return lengths
