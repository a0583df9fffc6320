"""Case-dropping stability and its CS coefficient (Epskamp, Borsboom and Fried 2018)."""

from dataclasses import dataclass

import numpy as np

from spinet.analyses.common.snapshot import Refitting, Snapshot, correlation, upper_triangle
from spinet.core.arrays import Flags, Floats
from spinet.core.parallel import Threads
from spinet.networks.model import Rows

DROPS: list[float] = np.linspace(0.05, 0.75, 10).round(4).tolist()
LEAST_CORRELATION = 0.7
LEAST_SHARE = 0.95


@dataclass(frozen=True)
class CaseDropping:
    """The draws take the levels of `DROPS` in turn."""

    rows: Rows
    refit: Refitting
    full: Snapshot

    def n_kept(self, level: int) -> int:
        return max(1, round(len(self.rows) * (1 - DROPS[level])))

    def draw(self, index: int, rng: np.random.Generator, threads: Threads) -> tuple[Floats, Flags]:
        """The correlation of each centrality and then of the edges, and the nodes set aside."""
        kept = rng.permutation(len(self.rows))[: self.n_kept(index % len(DROPS))]
        part = self.refit(self.rows.take(kept), rng, threads)
        # A node with no value in the full sample would agree with itself in every subsample. One
        # that only this subsample cuts off has moved, to a closeness of 0.
        full, usable = self.full, ~self.full.set_aside
        counted = usable & ~np.isnan(full.centralities)
        by_measure = zip(np.nan_to_num(part.centralities), full.centralities, counted, strict=True)
        alike = [correlation(drawn[own], seen[own]) for drawn, seen, own in by_measure]
        pairs = upper_triangle(np.outer(usable, usable))
        return np.array([*alike, correlation(part.edges[pairs], full.edges[pairs])]), part.set_aside


def share_above(correlations: Floats) -> float:
    return float(np.mean(correlations > LEAST_CORRELATION))


def cs_coefficient(by_level: list[Floats]) -> float:
    passed = (d for d, own in zip(DROPS, by_level, strict=True) if share_above(own) > LEAST_SHARE)
    return max(passed, default=0.0)
