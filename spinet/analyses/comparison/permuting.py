"""The network comparison test (van Borkulo and others 2022). Differences are a minus b."""

from dataclasses import dataclass
from itertools import starmap
from typing import Literal, NamedTuple

import numpy as np
from scipy.stats import false_discovery_control

from spinet.analyses.common.snapshot import Refitting, Snapshot
from spinet.core.arrays import Array, Flags, Floats
from spinet.core.parallel import Threads
from spinet.networks.model import Rows

Adjustment = Literal["none", "holm", "bh"]

_TIE = 1e-7  # above the solver's error, so that equal networks count as equal


class Contrast(NamedTuple):
    """One value for each thing that is tested."""

    structure: Array  # M: the largest difference of an edge
    global_strength: Array
    edges: Array
    centralities: Array

    @staticmethod
    def of(a: Snapshot, b: Snapshot) -> "Contrast":
        edges = a.edges - b.edges
        strength = global_strength(a) - global_strength(b)
        return Contrast(np.abs(edges).max(), strength, edges, a.centralities - b.centralities)


@dataclass(frozen=True)
class Permuting:
    pooled: Rows  # group a, then group b; if paired, both in the same order of people
    n_a: int
    paired: bool
    refit: Refitting
    observed: Contrast

    def draw(
        self, index: int, rng: np.random.Generator, threads: Threads
    ) -> tuple[Contrast, Flags]:
        """Which differences are at least as large as observed, and the nodes set aside."""
        if self.paired:
            stays = rng.random(self.n_a) < 0.5
            in_a = np.concatenate([stays, ~stays])
        else:
            in_a = rng.permutation(len(self.pooled)) < self.n_a
        a, b = (self.refit(self.pooled.take(own), rng, threads) for own in (in_a, ~in_a))
        both = zip(Contrast.of(a, b), self.observed, strict=True)
        return Contrast(*starmap(_reaches, both)), a.set_aside | b.set_aside


def _reaches(drawn: Array, seen: Array) -> Array:
    """1 or 0, and NaN where a closeness is missing on either side."""
    is_as_large = np.abs(drawn) >= np.abs(seen) * (1 - _TIE) - _TIE**2
    return np.where(np.isnan(drawn + seen), np.nan, is_as_large).astype(np.float16)


def global_strength(network: Snapshot) -> Array:
    total: Array = np.abs(network.edges).sum()
    return total


def p_values(reached: list[Contrast]) -> Contrast:
    """The observed split counts as one of the permutations, so no p-value is 0."""
    by_test = (np.array(own) for own in zip(*reached, strict=True))
    return Contrast(*(((own == 1).sum(0) + 1) / ((own >= 0).sum(0) + 1) for own in by_test))


def adjusted(p: Floats, adjustment: Adjustment) -> Floats:
    if adjustment == "none" or not len(p):
        return p
    if adjustment == "bh":
        return np.asarray(false_discovery_control(p))
    order, holm = np.argsort(p), np.empty(len(p))
    holm[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return holm.clip(max=1)
