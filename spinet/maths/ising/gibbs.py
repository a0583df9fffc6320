"""Plain Gibbs chains, as in the eLasso paper's study. They do not cross between deep humps."""

import math

import numpy as np

from spinet.compute.compiled import compiled
from spinet.compute.threads import stop_if_interrupted
from spinet.core.arrays import Array, Floats, Integers, blocks
from spinet.maths.ising.model import IsingModel

SWEEPS = 100
_STEPS_AT_A_TIME = 10**8


def sample(model: IsingModel, n: int, rng: np.random.Generator) -> Array:
    """Draw each row from a chain of its own."""
    states = rng.integers(0, 2, (n, model.size), dtype=np.uint8)
    advance(model, states, SWEEPS, rng)
    return states


def advance(model: IsingModel, states: Array, n_sweeps: int, rng: np.random.Generator) -> None:
    graph = model.neighbours
    for rows in blocks(len(states), n_sweeps * (model.size + graph.nnz), _STEPS_AT_A_TIME):
        stop_if_interrupted()
        chains = states[rows]
        _sweep(graph.indptr, graph.indices, graph.data, model.thresholds, chains, n_sweeps, rng)


@compiled
def _sweep(
    starts: Integers,
    neighbours: Integers,
    weights: Floats,
    thresholds: Floats,
    states: Array,
    n_sweeps: int,
    rng: np.random.Generator,
) -> None:
    for state in states:
        for _ in range(n_sweeps):
            for j in range(len(state)):
                field = thresholds[j]
                for at in range(starts[j], starts[j + 1]):
                    field += weights[at] * state[neighbours[at]]
                state[j] = rng.random() * (1.0 + math.exp(-field)) < 1.0
