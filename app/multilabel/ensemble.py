"""A trained ensemble: it scores rows, and decides on their labels."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from app.arrays import Array, Flags, Floats, Integers
from app.multilabel.kernel import Kernel
from app.multilabel.members import Members

_BLOCK_CELLS = 1 << 22


@dataclass(frozen=True, eq=False)
class Tally:
    """Adds the members' votes up into one score per label."""

    labelsets: Integers  # (M, k)
    weights: Floats  # (M, k): what each vote counts for

    def __call__(self, votes: Floats) -> Floats:
        slots = np.arange(self.labelsets.size)
        by_label = sparse.csr_array((self.weights.ravel(), (slots, self.labelsets.ravel())))
        return np.ascontiguousarray(votes.reshape(len(votes), len(slots)) @ by_label)


@dataclass(frozen=True, eq=False)
class Decision:
    """Turns scores into labels."""

    threshold: float
    always_top: bool
    constants: Array  # by label: +1 if always present in training, -1 if never, else 0

    def __call__(self, scores: Floats) -> Flags:
        present = scores > self.threshold
        if self.always_top:
            present[np.arange(len(scores)), scores.argmax(axis=1)] = True
        return np.where(self.constants == 0, present, self.constants > 0)


@dataclass(frozen=True, eq=False)
class Ensemble:
    kernel: Kernel
    members: Members
    coefficients: Floats  # the paper's beta
    tally: Tally
    decide: Decision

    def scores(self, features: sparse.csr_array) -> Floats:
        """(n, K) scores. Rows go in blocks, so memory does not grow with their number."""
        n_rows = features.shape[0]
        step = 1 + _BLOCK_CELLS // max(*self.members.dual.shape, len(self.kernel.view.scale))
        scores = np.empty((n_rows, len(self.decide.constants)))
        for start in range(0, n_rows, step):
            similarities = self.kernel(features[start : start + step])
            scores[start : start + step] = self.tally(self.members.vote(similarities))
        return scores
