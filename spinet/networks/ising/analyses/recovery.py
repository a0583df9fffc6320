"""Simulate rows from a known network, estimate it from them, and score the estimate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from spinet.core.arrays import Array, Floats
from spinet.core.parallel import Threads
from spinet.networks.ising import gibbs, inference
from spinet.networks.ising.analyses.graphs import Family, random_model
from spinet.networks.ising.analyses.snapshot import correlation, upper_triangle
from spinet.networks.ising.estimation import FitSettings, solve
from spinet.networks.ising.model import IsingModel
from spinet.networks.ising.rows import BinaryRows


class RecoveryCounts(NamedTuple):
    """One estimate against the truth."""

    n_pairs: int
    n_true: int
    n_found: int
    n_both: int
    squared_error: float
    weight_correlation: float
    strength_correlation: float

    @staticmethod
    def of(truth: Floats, estimate: Floats) -> "RecoveryCounts":
        true, found = upper_triangle(truth), upper_triangle(estimate)
        return RecoveryCounts(
            n_pairs=len(true),
            n_true=int(np.count_nonzero(true)),
            n_found=int(np.count_nonzero(found)),
            n_both=int(np.count_nonzero((true != 0) & (found != 0))),
            squared_error=float(np.sum((true - found) ** 2)),
            weight_correlation=correlation(true, found),
            strength_correlation=correlation(np.abs(truth).sum(0), np.abs(estimate).sum(0)),
        )


def pool(counts: Sequence[RecoveryCounts]) -> dict[str, float | None]:
    """Rates from the summed counts, and mean correlations. None is a rate out of nothing."""
    total = RecoveryCounts(*map(sum, zip(*counts, strict=True)))
    n_absent = total.n_pairs - total.n_true

    def rate(count: int, out_of: int) -> float | None:
        return count / out_of if out_of else None

    return {
        "f1": rate(2 * total.n_both, total.n_true + total.n_found),
        "precision": rate(total.n_both, total.n_found),
        "recall": rate(total.n_both, total.n_true),
        "specificity": rate(n_absent - (total.n_found - total.n_both), n_absent),
        "weight_error": math.sqrt(total.squared_error / total.n_pairs),
        "weight_correlation": total.weight_correlation / len(counts),
        "strength_correlation": total.strength_correlation / len(counts),
    }


@dataclass(frozen=True)
class PaperCell:
    """A cell of the paper's study. Each draw has a new network."""

    family: Family
    connectivity: float
    n_nodes: int
    n_rows: int
    settings: FitSettings = field(default_factory=FitSettings)

    def simulate(self, rng: np.random.Generator) -> tuple[IsingModel, Array]:
        truth = random_model(self.family, self.connectivity, self.n_nodes, rng)
        return truth, gibbs.sample(truth, self.n_rows, rng)

    def draw(self, index: int, rng: np.random.Generator, threads: Threads) -> RecoveryCounts:
        return recover(*self.simulate(rng), self.settings, threads)


@dataclass(frozen=True)
class SampleSizes:
    """The draws take the sizes in turn."""

    truth: IsingModel
    sizes: list[int]
    settings: FitSettings

    def draw(self, index: int, rng: np.random.Generator, threads: Threads) -> RecoveryCounts:
        size = self.sizes[index % len(self.sizes)]
        values = inference.sample(self.truth, size, int(rng.integers(2**63))).value
        return recover(self.truth, values, self.settings, threads)


def recover(
    truth: IsingModel, values: Array, settings: FitSettings, threads: Threads
) -> RecoveryCounts:
    return RecoveryCounts.of(
        truth.weights, solve(BinaryRows.of(values), settings, threads).model.weights
    )
