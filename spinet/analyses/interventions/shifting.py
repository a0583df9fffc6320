"""Simulated interventions (Lunansky and others 2022): shift a threshold, and watch the sum score.

A shift reaches only its own connected component, so each is studied alone.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spinet.core.arrays import Array, Floats, Integers
from spinet.core.parallel import Threads
from spinet.networks.ising import enumeration, gibbs
from spinet.networks.ising.inference import is_small
from spinet.networks.ising.model import IsingModel

CHAINS = 5000


class Effects(NamedTuple):
    baseline: float
    effects: Floats  # by node
    standard_errors: Floats  # 0 where the effect is exact


@dataclass(frozen=True)
class Shifting:
    """Draw j shifts node j. One more draw for each component shifts nothing."""

    model: IsingModel
    components: list[Integers]
    shift: float
    seed: int

    @property
    def n_draws(self) -> int:
        return self.model.size + len(self.components)

    def draw(self, index: int, rng: np.random.Generator, threads: Threads) -> Array:
        """The component's sum score: one exact mean, or one value per chain."""
        p = self.model.size
        home = self._home(index) if index < p else index - p
        nodes = self.components[home]
        part = self.model.part(nodes, self.model.thresholds + self.shift * (np.arange(p) == index))
        # All draws on a component share their random numbers, so most noise cancels in an effect.
        shared = np.random.default_rng([self.seed, home])
        if is_small(nodes):
            means, _ = enumeration.moments(part, np.empty((0, len(nodes))), shared)
            return np.array([means.sum()])
        sums: Array = gibbs.sample(part, CHAINS, shared).sum(axis=1, dtype=np.int32)
        return sums

    def effects(self, draws: list[Array]) -> Effects:
        p = self.model.size
        changes = [draws[node] - draws[p + self._home(node)] for node in range(p)]
        return Effects(
            baseline=float(sum(sums.mean() for sums in draws[p:])),
            effects=np.array([change.mean() for change in changes]),
            standard_errors=np.array([change.std() / math.sqrt(len(change)) for change in changes]),
        )

    def _home(self, node: int) -> int:
        return next(at for at, nodes in enumerate(self.components) if node in nodes)
