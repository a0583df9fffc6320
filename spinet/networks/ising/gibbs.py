"""Approximate inference for components too large to list: the twin of `enumeration`."""

import math

import numpy as np
from scipy.special import expit, logsumexp

from spinet.core.arrays import Array, Floats, Integers, Randomness, blocks
from spinet.core.compiled import compiled
from spinet.core.parallel import stop_if_interrupted
from spinet.networks.ising.model import IsingModel

SWEEPS = 100
CHAINS = 200
KEPT_SWEEPS = 50  # further sweeps of each chain, which are averaged
TEMPERATURES = 300
_STEPS_AT_A_TIME = 10**8


def sample(model: IsingModel, n: int, rng: np.random.Generator) -> Array:
    """Draw each row from a chain of its own."""
    states = rng.integers(0, 2, (n, model.size), dtype=np.uint8)
    advance(model, states, SWEEPS, rng)
    return states


def moments(model: IsingModel, tilts: Floats, seed: Randomness) -> tuple[Floats, Floats]:
    """Estimate E[x], and log E[exp(t . x)] for each row t of `tilts`."""
    rng = np.random.default_rng(seed)
    states = sample(model, CHAINS, rng)
    means, exponents = np.zeros(model.size), []
    for _ in range(KEPT_SWEEPS):
        advance(model, states, 1, rng)
        # A node's probability given the rest has its mean, with less noise than its value.
        means += expit(states @ model.neighbours + model.thresholds).mean(axis=0) / KEPT_SWEEPS
        exponents.append(states @ tilts.T)
    log_means = logsumexp(np.concatenate(exponents), axis=0) - math.log(CHAINS * KEPT_SWEEPS)
    return means.clip(0, 1), log_means


def log_partition(model: IsingModel, rng: np.random.Generator) -> float:
    """Annealed importance sampling, from independent nodes to the model."""
    # At the start each node feels its neighbours as if they stood at one half.
    pull = model.weights.sum(axis=1) / 2
    start = model.thresholds + pull
    states = (rng.random((CHAINS, model.size)) < expit(start)).astype(np.uint8)
    graph, log_weights = model.neighbours, np.zeros(CHAINS)
    for share in np.arange(1, TEMPERATURES + 1) / TEMPERATURES:
        log_weights += ((states @ graph / 2 - pull) * states).sum(axis=1) / TEMPERATURES
        _sweep(
            graph.indptr, graph.indices, share * graph.data, start - share * pull, states, 1, rng
        )
    return float(np.logaddexp(0, start).sum() + logsumexp(log_weights) - math.log(CHAINS))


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
