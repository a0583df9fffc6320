"""Simulated interventions (Lunansky and others 2022): shift a threshold, and watch the sum score.

A shift reaches only its own connected component, so each is studied alone.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spinet.core.arrays import Flags, Floats, Integers
from spinet.core.parallel import Threads
from spinet.networks.ising import enumeration, sampling
from spinet.networks.ising.inference import is_small
from spinet.networks.ising.model import IsingModel


class MeanSum(NamedTuple):
    """The expected sum of one component's counted nodes."""

    value: float
    error: float = 0.0
    is_doubtful: bool = False


class Effects(NamedTuple):
    baseline: float
    effects: Floats  # by node
    standard_errors: Floats  # 0 where the effect is exact


@dataclass(frozen=True)
class Shifting:
    """Draw j shifts node j. One more draw for each component shifts nothing."""

    model: IsingModel
    components: list[Integers]
    shifts: Floats  # by node
    counted: Flags
    max_steps: float  # for each draw

    @property
    def n_draws(self) -> int:
        return self.model.size + len(self.components)

    def draw(self, index: int, rng: np.random.Generator, threads: Threads) -> MeanSum:
        p = self.model.size
        nodes = self.components[self._home(index) if index < p else index - p]
        counted, shifts = self.counted[nodes], self.shifts * (np.arange(p) == index)
        if not counted.any():
            return MeanSum(0.0)
        part = self.model.part(nodes, self.model.thresholds + shifts)
        if is_small(nodes):
            return MeanSum(enumeration.moments(part, np.empty((0, len(nodes))))[0][counted].sum())
        found = sampling.mean_sum(part, counted, rng, sampling.Budget(self.max_steps))
        return MeanSum(float(found.value), float(found.error), found.is_doubtful)

    @property
    def is_exact(self) -> bool:
        return all(is_small(nodes) for nodes in self.components if self.counted[nodes].any())

    def effects(self, draws: list[MeanSum]) -> Effects:
        p = self.model.size
        both = [(draws[node], draws[p + self._home(node)]) for node in range(p)]
        return Effects(
            baseline=sum(own.value for own in draws[p:]),
            effects=np.array([shifted.value - plain.value for shifted, plain in both]),
            standard_errors=np.array([math.hypot(a.error, b.error) for a, b in both]),
        )

    def _home(self, node: int) -> int:
        return next(at for at, nodes in enumerate(self.components) if node in nodes)
