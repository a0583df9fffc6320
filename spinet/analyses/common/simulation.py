"""Simulate rows from a known network, estimate it from them, and score the estimate."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from spinet.analyses.common.resampling import check_draws, correlation
from spinet.compute.threads import Threads
from spinet.core.arrays import Array, Floats
from spinet.core.limits import Limits
from spinet.maths.design import Design
from spinet.maths.graphs.pairs import Pairs
from spinet.maths.ising.elasso import solve
from spinet.maths.ising.model import IsingModel, IsingSettings
from spinet.maths.ising.rows import BinaryRows


class Scores(BaseModel):
    """Rates come from the counts of all repeats together. A rate out of nothing is null."""

    f1: float | None
    precision: float | None
    recall: float | None
    specificity: float | None
    weight_error: float = Field(description="The root mean square, over all pairs.")
    weight_correlation: float = Field(description="The mean over repeats; 0 for an empty network.")
    strength_correlation: float


SCORES_EXAMPLE = {"f1": 0.7, "precision": 0.98, "recall": 0.55, "specificity": 0.99} | {
    "weight_error": 0.2,
    "weight_correlation": 0.9,
    "strength_correlation": 0.85,
}


class RecoveryCounts(NamedTuple):
    """How one estimate compares with the truth."""

    n_pairs: int
    n_true: int
    n_found: int
    n_both: int
    squared_error: float
    weight_correlation: float
    strength_correlation: float

    @staticmethod
    def of(truth: Floats, estimate: Floats, pairs: Pairs) -> "RecoveryCounts":
        true, found = pairs.values(truth), pairs.values(estimate)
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


def recover(
    truth: IsingModel, values: Array, settings: IsingSettings, threads: Threads
) -> RecoveryCounts:
    estimate = solve(BinaryRows.of(values), Design(len(values)), settings, threads).model
    return RecoveryCounts.of(truth.weights, estimate.weights, Pairs(truth.size))


def check_simulation(limits: Limits, n_rows: int, n_nodes: int, n_draws: int) -> None:
    cure = "Ask for fewer"
    limits.check_work("max_nodes", n_nodes, "The network would have {} nodes", cure)
    limits.check_work("max_rows", n_rows, "A simulated table would have {} rows", cure)
    limits.check_work("max_cells", n_rows * n_nodes, "A simulated table would have {} cells", cure)
    check_draws(limits, n_draws)
