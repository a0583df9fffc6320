"""The one kernel that all members share."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from spinet.core.arrays import Floats, Matrix
from spinet.maths.multilabel.anchors import Anchors
from spinet.maths.multilabel.scaling import Scaling


@dataclass(frozen=True, eq=False)
class Kernel:
    """Compares rows with the anchors: exp(-gamma |x - y|^2), or gamma x . y if linear."""

    anchors: Anchors
    gamma: float
    linear: bool

    @staticmethod
    def fit(
        scaling: Scaling, features: sparse.csr_array, width: float, *, linear: bool = False
    ) -> "Kernel":
        """`width` is gamma in units of one over the mean squared distance."""
        rows = scaling(features)
        if scaling.dense and not linear:  # so that `Anchors` can read half as many bytes
            rows = rows.astype(np.float32).astype(float)
        anchors = Anchors(scaling, rows)
        distance = anchors.mean_squared_distance()
        return Kernel(anchors, width / distance if distance > 1e-12 else 1.0, linear)

    @property
    def scaling(self) -> Scaling:
        return self.anchors.scaling

    @property
    def cells_per_row(self) -> int:
        return self.anchors.cells_per_row

    def gram(self) -> Floats:
        return self._compare(self.anchors.rows)

    def __call__(self, features: Matrix) -> Floats:
        return self._compare(self.scaling(features))

    def _compare(self, rows: Matrix) -> Floats:
        if self.linear:
            values = self.anchors.products(rows)
            return np.multiply(values, self.gamma, out=values)
        values = self.anchors.squared_distances(rows)
        values *= -self.gamma
        return np.exp(values, out=values)
