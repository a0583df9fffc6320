"""From scores between -1 and 1 to probabilities, by beta calibration (Kull and others 2017).

All labels share one rising curve, so a rare label needs no examples of its own, and the
probabilities rank as the scores do.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from spinet.core.arrays import Flags, Floats

_EDGE = 1e-6
_N_BINS = 2000
_PLAIN = np.array([1.0, 1.0, 0.0])  # the curve that takes (score + 1) / 2 as it is


@dataclass(frozen=True, eq=False)
class Calibration:
    weights: Floats  # of log p, -log(1 - p) and 1

    @staticmethod
    def fit(scores: Floats, labels: Flags) -> "Calibration":
        """`scores` must be for rows that the model had not seen."""
        order = np.argsort(scores, axis=None)
        starts = np.unique(np.linspace(0, scores.size, _N_BINS, endpoint=False).astype(int))
        counts = np.diff(starts, append=scores.size)
        hits = np.add.reduceat(labels.ravel()[order], starts, dtype=float)
        terms = _terms(np.add.reduceat(scores.ravel()[order], starts) / counts)

        def loss(weights: Floats) -> tuple[float, Floats]:
            logits, pull = terms @ weights, weights - _PLAIN  # the pull steadies a tiny sample
            value = counts @ np.logaddexp(0, logits) - hits @ logits + pull @ pull / 2
            return float(value), (counts * expit(logits) - hits) @ terms + pull

        rising = [(0.01, None), (0.01, None), (None, None)]
        return Calibration(minimize(loss, _PLAIN, jac=True, method="L-BFGS-B", bounds=rising).x)

    def __call__(self, scores: Floats) -> Floats:
        (up, down), (a, b, c) = _logs(scores), self.weights
        probabilities: Floats = expit(a * up + b * down + c)
        return probabilities


def _terms(scores: Floats) -> Floats:
    return np.stack([*_logs(scores), np.ones_like(scores)], -1)


def _logs(scores: Floats) -> tuple[Floats, Floats]:
    share = np.minimum(np.maximum((scores + 1) / 2, 0), 1)
    return np.log(share + _EDGE), -np.log(1 - share + _EDGE)
