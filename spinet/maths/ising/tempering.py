"""Chains that cross between a model's humps: parallel tempering (Geyer 1991).

With values centred on one half, a row's log-weight is `leanings . x` plus its interaction. A chain
on a rung of the ladder has the interaction multiplied by that rung: at 0 the nodes are independent,
and at 1 they follow the model. Neighbouring rungs swap their rows, which so melt and set again.
"""

import math
from typing import NamedTuple

import numpy as np

from spinet.compute.compiled import compiled, inner
from spinet.compute.threads import stop_if_interrupted
from spinet.core.arrays import Array, Floats, Integers
from spinet.maths.ising.model import IsingModel

N_RUNS = 32
NO_LADDER = np.ones(1)

_MOST_ROWS_KEPT = 800  # of one run
_MOST_RUNGS = 48
_WIDEST_GAP = 1.5  # between two rungs, as a divergence. At least a third of the swaps then succeed.
_PILOT_SWEEPS = 100
_POWER_STEPS = 30


class Couplings(NamedTuple):
    starts: Integers  # node j has neighbours[starts[j]:starts[j + 1]]
    neighbours: Integers
    weights: Floats
    leanings: Floats  # each node's log-odds while its neighbours stand at one half
    min_sum: int  # rows with a lower sum never occur

    @staticmethod
    def of(model: IsingModel, min_sum: int = 0) -> "Couplings":
        graph, leanings = model.neighbours, model.thresholds + model.weights.sum(axis=1) / 2
        starts, neighbours = graph.indptr.astype(np.uint32), graph.indices.astype(np.uint32)
        return Couplings(starts, neighbours, graph.data, leanings, min_sum)


class Runs(NamedTuple):
    """Independent runs. The even ones and the odd ones began at opposite rows."""

    rows: Array  # (runs, kept, p), from the model itself
    means: Floats  # (runs, p)
    interactions: Floats  # (runs, sweeps, rungs)


def run_chains(
    couplings: Couplings, start: Array, ladder: Floats, n_sweeps: int, rng: np.random.Generator
) -> Runs:
    """Every other pair starts at random, to find humps in which only a part of the nodes is on."""
    runs = []
    for pair in range(N_RUNS // 2):
        stop_if_interrupted()
        row = rng.integers(2, size=len(start), dtype=np.uint8) if pair % 2 else start
        runs += [_run(couplings, first, ladder, n_sweeps, rng) for first in (row, 1 - row)]
    return Runs(*map(np.array, zip(*runs, strict=True)))


def aligned_row(model: IsingModel) -> Array:
    """A row that agrees with the signs of the edges. It and its opposite lie in the far humps."""
    direction = np.linspace(1, 2, model.size)
    shift = np.abs(model.neighbours).sum(axis=1).max() / 2 or 1.0
    for _ in range(_POWER_STEPS):
        direction = model.neighbours @ direction + shift * direction
        direction /= np.abs(direction).max() or 1.0
    return (direction > 0).astype(np.uint8)


def build_ladder(couplings: Couplings, start: Array, rng: np.random.Generator) -> Floats:
    """Halve the widest gap, until the rows of each rung could come from the next one too."""

    def mean_interaction(rung: float) -> float:
        return float(_run(couplings, start, np.array([rung]), _PILOT_SWEEPS, rng)[2].mean())

    rungs, means = [0.0, 1.0], [mean_interaction(0.0), mean_interaction(1.0)]
    while len(rungs) < _MOST_RUNGS:
        gaps = np.diff(rungs) * np.diff(means)
        if gaps.max() < _WIDEST_GAP:
            break
        at = int(gaps.argmax()) + 1
        rungs.insert(at, (rungs[at - 1] + rungs[at]) / 2)
        means.insert(at, mean_interaction(rungs[at]))
    return np.array(rungs)


@compiled
def _run(
    couplings: Couplings, start: Array, ladder: Floats, n_sweeps: int, rng: np.random.Generator
) -> tuple[Array, Floats, Floats]:
    p, n_rungs = len(start), len(ladder)
    rows, pulls = np.zeros((n_rungs, p), np.uint8), np.zeros((n_rungs, p))
    for chain in range(n_rungs):
        _begin(couplings, start, rows[chain], pulls[chain])
    chains, levels, chances = np.arange(n_rungs), np.empty(n_rungs), np.empty(p)

    stride = 1 + (n_sweeps - 1) // _MOST_ROWS_KEPT
    kept, means = np.empty((1 + (n_sweeps - 1) // stride, p), np.uint8), np.zeros(p)
    interactions = np.empty((n_sweeps, n_rungs))
    for sweep in range(-50 - n_sweeps // 8, n_sweeps):  # the negative ones are the burn-in
        for rung in range(n_rungs):
            row, pull = rows[chains[rung]], pulls[chains[rung]]
            _mirror(couplings, row, pull, rng.random())
            for j in range(p):
                chances[j] = rng.random()
            levels[rung] = _sweep(couplings, ladder[rung], row, pull, chances)
        if sweep >= 0:
            for rung in range(n_rungs):
                interactions[sweep, rung] = levels[rung]
            for j in range(p):
                means[j] += chances[j] / n_sweeps  # a chance has less noise than a value
                kept[sweep // stride, j] = rows[chains[-1], j]
        for low in range(sweep & 1, n_rungs - 1, 2):
            gain = (ladder[low + 1] - ladder[low]) * (levels[low] - levels[low + 1])
            if rng.random() < math.exp(gain):
                chains[low], chains[low + 1] = chains[low + 1], chains[low]
    return kept, means, interactions


@inner
def _begin(couplings: Couplings, start: Array, row: Array, pull: Floats) -> None:
    """A node's pull is the sum of its weights times its neighbours' centred values."""
    for j in range(len(row)):
        row[j] = start[j]
        _tell_neighbours(couplings, j, row[j] - 0.5, pull)


@inner
def _sweep(couplings: Couplings, rung: float, row: Array, pull: Floats, draws: Floats) -> float:
    """Redraw each node, and put its chance in place of its draw. Return the row's interaction."""
    total = 0
    for j in range(len(row)):
        total += row[j]
    for j in range(len(row)):
        chance, old = 1.0, int(row[j])
        if total - old >= couplings.min_sum:
            chance /= 1.0 + math.exp(-couplings.leanings[j] - rung * pull[j])
        new = int(draws[j] < chance)
        if new != old:
            row[j], total = new, total + new - old
            _tell_neighbours(couplings, j, float(new - old), pull)
        draws[j] = chance
    interaction = 0.0
    for j in range(len(row)):
        interaction += (row[j] - 0.5) * pull[j] / 2
    return interaction


@inner
def _mirror(couplings: Couplings, row: Array, pull: Floats, draw: float) -> None:
    """Offer the opposite row, which has the same interaction. It is often in the other hump."""
    gain, total = 0.0, 0
    for j in range(len(row)):
        gain += (1.0 - 2.0 * row[j]) * couplings.leanings[j]
        total += 1 - row[j]
    if total >= couplings.min_sum and draw * (1.0 + math.exp(-gain)) < 1.0:
        for j in range(len(row)):
            row[j], pull[j] = 1 - row[j], -pull[j]


@inner
def _tell_neighbours(couplings: Couplings, node: int, change: float, pull: Floats) -> None:
    for at in range(couplings.starts[node], couplings.starts[node + 1]):
        pull[couplings.neighbours[at]] += change * couplings.weights[at]
