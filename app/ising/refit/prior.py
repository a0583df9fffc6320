"""What the network as a whole says about any one of its pairs (empirical Bayes).

A pair has no edge, a positive one or a negative one, and an edge's size is half-normal. The three
shares and that variance are estimated from all pairs. Where most edges are positive, a positive
edge so needs less evidence than a negative one.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import log_ndtr, softmax

from app.arrays import Floats

_MAX_ROUNDS = 50
_SETTLED = 0.01  # as a change in any logarithm of the prior's parameters

# Imagined pairs, which steady the estimates in a small network.
_IMAGINED_COUNTS = np.array([1.0, 0.5, 0.5])
_IMAGINED_UNIT_EDGES = 3


@dataclass(frozen=True)
class Prior:
    shares: Floats = field(default_factory=lambda: np.array([0.8, 0.1, 0.1]))
    variance: float = 1.0

    def fitted(self, scores: Floats, information: Floats) -> "Prior":
        """By expectation-maximisation, from this prior on."""
        prior = self
        for _ in range(_MAX_ROUNDS):
            before, prior = prior, prior._improved(scores, information)
            ratios = np.append(prior.shares / before.shares, prior.variance / before.variance)
            if np.abs(np.log(ratios)).max() < _SETTLED:
                break
        return prior

    def log_odds(self, scores: Floats, information: Floats) -> Floats:
        """That each pair has an edge."""
        none, positive, negative = self._log_posterior(scores, information)
        odds: Floats = np.logaddexp(positive, negative) - none
        return odds

    def _improved(self, scores: Floats, information: Floats) -> "Prior":
        posterior = softmax(self._log_posterior(scores, information), axis=0)
        counts, is_edge = posterior.sum(axis=1) + _IMAGINED_COUNTS, 1 - posterior[0]
        precision = information + 1 / self.variance
        squares = np.sum(is_edge * ((scores / precision) ** 2 + 1 / precision))
        variance = (squares + _IMAGINED_UNIT_EDGES) / (is_edge.sum() + _IMAGINED_UNIT_EDGES)
        return Prior(counts / counts.sum(), float(variance))

    def _log_posterior(self, scores: Floats, information: Floats) -> Floats:
        """(3, pairs), up to a constant for each pair."""
        precision = information + 1 / self.variance
        z = scores / np.sqrt(precision)
        either = (z**2 - np.log(precision * self.variance)) / 2 + np.log(2)
        factors = np.stack([np.zeros(len(z)), either + log_ndtr(z), either + log_ndtr(-z)])
        posterior: Floats = factors + np.log(self.shares)[:, None]
        return posterior
