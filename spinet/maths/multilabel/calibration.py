"""From scores between -1 and 1 to probabilities, by beta calibration (Kull and others 2017).

All labels share one rising curve. Each then tilts and shifts it, as far as its own rows bear out.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import expit

from spinet.core.arrays import Flags, Floats

_EDGE = 1e-6
_N_BINS = 2000
_PRECISIONS = np.array([[0.2], [0.4]]) ** -2  # of the priors on a label's tilt and its shift
_LEAST_SLOPE = 0.2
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
        probabilities: Floats = expit(self.log_odds(scores))
        return probabilities

    def log_odds(self, scores: Floats) -> Floats:
        (up, down), (a, b, c) = _logs(scores), self.weights
        log_odds: Floats = a * up + b * down + c
        return log_odds


AS_IT_IS = Calibration(_PLAIN)


@dataclass(frozen=True, eq=False)
class LabelCalibration:
    """Gives scores again, as 2 p - 1, so that scores and probabilities rank alike."""

    shared: Calibration
    slopes: Floats  # by label, on the shared curve's log-odds
    shifts: Floats

    @staticmethod
    def fit(scores: Floats, labels: Flags) -> "LabelCalibration":
        shared = Calibration.fit(scores, labels)
        log_odds = shared.log_odds(scores)
        weights = expit(log_odds) * expit(-log_odds) + 1e-12
        centres = np.average(log_odds, axis=0, weights=weights)
        centred = log_odds - centres
        curvatures = np.array([(weights * centred**2).sum(axis=0), weights.sum(axis=0)])
        units = (curvatures + _PRECISIONS) ** -0.5  # in which all parameters are about equally sure

        def loss(point: Floats) -> tuple[float, Floats]:
            changes = point.reshape(2, -1) * units
            adjusted = log_odds + changes[0] * centred + changes[1]
            errors = expit(adjusted) - labels
            value = np.logaddexp(0, adjusted).sum() - adjusted[labels].sum()
            gradient = np.array([(errors * centred).sum(axis=0), errors.sum(axis=0)])
            pull = _PRECISIONS * changes
            return value + np.sum(pull * changes) / 2, ((gradient + pull) * units).ravel()

        lowest = np.append((_LEAST_SLOPE - 1) / units[0], np.full(len(centres), -np.inf))
        options = {"gtol": 0.01}
        found = minimize(
            loss, np.zeros(units.size), jac=True, bounds=Bounds(lowest), options=options
        )
        tilts, shifts = found.x.reshape(2, -1) * units
        return LabelCalibration(shared, 1 + tilts, shifts - tilts * centres)

    def __call__(self, scores: Floats) -> Floats:
        calibrated: Floats = np.tanh(self.log_odds(scores) / 2)
        return calibrated

    def log_odds(self, scores: Floats) -> Floats:
        return self.slopes * self.shared.log_odds(scores) + self.shifts


def _terms(scores: Floats) -> Floats:
    return np.stack([*_logs(scores), np.ones_like(scores)], -1)


def _logs(scores: Floats) -> tuple[Floats, Floats]:
    share = np.minimum(np.maximum((scores + 1) / 2, 0), 1)
    return np.log(share + _EDGE), -np.log(1 - share + _EDGE)
