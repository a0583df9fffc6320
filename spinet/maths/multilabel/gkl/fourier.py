"""Features whose products approximate an RBF kernel, so that a model needs no training rows.

With s(x) = exp(-gamma |x|^2), the kernel is s(x) s(y) (1 + 2 gamma x . y + ...). Those first two
terms get exact features. Random Fourier features (Rahimi and Recht 2007) cover only the rest, which
makes them far less noisy.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from spinet.compute.threads import stop_if_interrupted
from spinet.core.arrays import Array, Matrix, blocks
from spinet.maths.multilabel.scaling import Scaling

_MOST_CELLS = 30_000_000  # of the frequencies


@dataclass(frozen=True, eq=False)
class FourierFeatures:
    scaling: Scaling
    centre: Array  # the mean of the scaled training rows, in the features that are used
    gamma: float
    n_frequencies: int
    seed: int

    def __post_init__(self) -> None:
        if self.n_frequencies * len(self.centre) > _MOST_CELLS:
            raise ValueError("it has too many frequencies")

    @staticmethod
    def fit(
        scaling: Scaling, features: sparse.csr_array, width: float, n_frequencies: int, seed: int
    ) -> "FourierFeatures":
        """`width` is gamma in units of one over the mean squared distance."""
        rows = scaling(features)[:, scaling.used]
        centre = np.ravel(rows.mean(axis=0))
        distance = 2 * float((rows**2).sum() / rows.shape[0] - centre @ centre)
        n_frequencies = min(n_frequencies, _MOST_CELLS // max(len(centre), 1))
        gamma = width / distance if distance > 1e-12 else 1.0
        return FourierFeatures(scaling, centre, gamma, n_frequencies, seed)

    @property
    def size(self) -> int:
        return 1 + len(self.centre) + 2 * self.n_frequencies

    @property
    def cells_per_row(self) -> int:
        return max(self.size, self.scaling.cells_per_row)

    def __call__(self, features: Matrix) -> Array:
        """In double precision, a row gets the same values alone as among others."""
        return self._values(features, self._frequencies)

    def for_training(self, features: sparse.csr_array) -> Array:
        """Single precision is enough to fit weights, and several times as fast."""
        frequencies = self._frequencies.astype(np.float32)
        values = np.empty((features.shape[0], self.size), np.float32)
        for part in blocks(len(values), self.cells_per_row):
            stop_if_interrupted()
            values[part] = self._values(features[part], frequencies)
        return values

    def _values(self, features: Matrix, frequencies: Array) -> Array:
        root, rows = math.sqrt(2 * self.gamma), self.scaling(features)[:, self.scaling.used]
        # Past this, a row is unlike all training rows, and single precision would overflow.
        centred = (root * (rows - self.centre)).clip(-1e6, 1e6).astype(frequencies.dtype)
        decay = np.exp(-np.vecdot(centred, centred) / 2)[:, None]
        angles, n = centred @ frequencies, self.n_frequencies
        basis = np.empty((len(centred), self.size), frequencies.dtype)
        cosines, sines = np.cos(angles, out=basis[:, :n]), np.sin(angles, out=basis[:, n : 2 * n])
        cosines -= decay
        sines -= np.multiply(angles, decay, out=angles)
        basis[:, : 2 * n] /= math.sqrt(n)
        basis[:, 2 * n :] = np.hstack([decay, decay * centred])
        return basis

    @cached_property
    def _frequencies(self) -> Array:
        """NumPy keeps the stream of this generator the same in every version."""
        shape = len(self.centre), self.n_frequencies
        return np.random.RandomState(self.seed).standard_normal(shape)
