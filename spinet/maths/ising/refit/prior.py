"""What the network as a whole says about any one of its pairs (empirical Bayes).

A pair has no edge, a positive one or a negative one, and an edge's size is half-normal. How common
edges are, at which nodes, with which sign and of what size is estimated from all pairs. So an edge
needs less evidence at a hub, and with the sign that most edges have.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr, softmax

from spinet.core.arrays import Floats, Integers

_MAX_ROUNDS = 30
_SETTLED = 0.01  # as a change in any logarithm of the prior's parameters

# Items that share one cause look like many tiny edges. Without these bounds, the prior would then
# put an edge on every pair, whatever its own evidence.
_HIGHEST_DENSITY = 0.3
_HIGHEST_CHANCE = 0.5
_VARIANCES = (0.5, 4.0)

# Imagined edges, which steady the estimates in a small network.
_IMAGINED_DEGREE = 2.0
_IMAGINED_UNIT_EDGES = 3


class Evidence(NamedTuple):
    """The score and the information of each pair that may have an edge."""

    ends: tuple[Integers, ...]
    scores: Floats
    information: Floats


@dataclass(frozen=True)
class Prior:
    chances: Floats = field(default_factory=lambda: np.array(0.2))  # of an edge, by pair
    positive: float = 0.5  # the share of edges
    variance: float = 1.0

    def fitted(self, evidence: Evidence) -> "Prior":
        """Fit the prior by expectation-maximisation, starting from this one."""
        prior = self
        for _ in range(_MAX_ROUNDS):
            old, prior = prior, prior._improved(evidence)
            others = (1 - prior.positive) / (1 - old.positive), prior.variance / old.variance
            if np.abs(np.log(np.append(prior.chances / old.chances, others))).max() < _SETTLED:
                break
        return prior

    def log_odds(self, evidence: Evidence) -> Floats:
        """That each pair has an edge."""
        none, positive, negative = self._log_posterior(evidence)
        odds: Floats = np.logaddexp(positive, negative) - none
        return odds

    def _improved(self, evidence: Evidence) -> "Prior":
        _, positive, negative = softmax(self._log_posterior(evidence), axis=0)
        is_edge, (j, k) = positive + negative, evidence.ends
        density = min((is_edge.sum() + 1) / (len(is_edge) + 2), _HIGHEST_DENSITY)
        degrees = np.bincount(np.append(j, k), np.tile(is_edge, 2)) + _IMAGINED_DEGREE
        appeal = degrees[j] * degrees[k]

        precision = evidence.information + 1 / self.variance
        squares = np.sum(is_edge * ((evidence.scores / precision) ** 2 + 1 / precision))
        variance = (squares + _IMAGINED_UNIT_EDGES) / (is_edge.sum() + _IMAGINED_UNIT_EDGES)
        return Prior(
            chances=np.minimum(density * appeal / appeal.mean(), _HIGHEST_CHANCE),
            positive=float((positive.sum() + 0.5) / (is_edge.sum() + 1)),
            variance=float(np.clip(variance, *_VARIANCES)),
        )

    def _log_posterior(self, evidence: Evidence) -> Floats:
        """(3, pairs), up to a constant for each pair."""
        precision = evidence.information + 1 / self.variance
        z = evidence.scores / np.sqrt(precision)
        odds = self.chances / (1 - self.chances)
        either = z**2 / 2 + np.log(2 * odds / np.sqrt(precision * self.variance))
        positive = either + log_ndtr(z) + np.log(self.positive)
        negative = either + log_ndtr(-z) + np.log(1 - self.positive)
        return np.stack([np.zeros(len(z)), positive, negative])
