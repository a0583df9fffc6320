"""All trained members at once: linear functions of one kernel, and how they become votes."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from app.arrays import Array, Floats, Integers, Matrix
from app.multilabel.kernel import Kernel

_SHARPNESS = 20.0


@dataclass(frozen=True, eq=False)
class Members:
    hard: bool  # SVMs with an output per pair of classes; otherwise an output per class
    dual: Matrix  # (training rows, outputs)
    intercepts: Floats
    signs: Array  # (classes of all members, k)
    offsets: Integers  # member m owns signs[offsets[m]:offsets[m + 1]]

    def vote(self, similarities: Floats) -> Floats:
        """(n, M, k) votes from the kernel's (n, training rows) values."""
        return self.votes_from(similarities @ self.dual + self.intercepts)

    def votes_from(self, outputs: Floats) -> Floats:
        return self._hard_votes(outputs) if self.hard else self._soft_votes(outputs)

    def _soft_votes(self, outputs: Floats) -> Floats:
        """The expected sign under each member's class probabilities."""
        # Softplus rather than a cut at zero, so that unlikely classes are still ranked. Squaring
        # undoes some of the ridge's flattening.
        odds = np.logaddexp(0, _SHARPNESS * outputs) ** 2 + 1e-300
        starts = self.offsets[:-1]
        pulls = [np.add.reduceat(odds * signs, starts, axis=1) for signs in self.signs.T]
        votes: Floats = np.stack(pulls, axis=2) / np.add.reduceat(odds, starts, axis=1)[..., None]
        return votes

    def _hard_votes(self, outputs: Floats) -> Floats:
        """The signs of the class that wins most of its duels, the first one on a tie."""
        votes, used = [], 0
        for start, stop in pairwise(self.offsets):
            first, second = np.triu_indices(stop - start, k=1)
            winners = np.where(outputs[:, used : used + len(first)] > 0, first, second)
            wins = np.zeros((len(outputs), stop - start))
            np.add.at(wins, (np.arange(len(outputs))[:, None], winners), 1)
            votes.append(self.signs[start + wins.argmax(axis=1)])
            used += len(first)
        return np.stack(votes, axis=1).astype(float)


@dataclass(frozen=True)
class Trained:
    kernel: Kernel
    members: Members
    votes: Floats  # on the training rows: what the coefficients are fitted to
    choices: dict[str, float | str]  # the settings that were searched for
