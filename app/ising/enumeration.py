"""Exact inference, by listing every state. Bit j of a state's index is node j's value."""

import numpy as np
from scipy.special import logsumexp

from app.arrays import Array, Floats
from app.ising.model import IsingModel


def log_partition(model: IsingModel, rng: np.random.Generator) -> float:
    return float(logsumexp(_log_weights(model)))


def sample(model: IsingModel, n: int, rng: np.random.Generator) -> Array:
    probabilities = np.exp(_log_probabilities(model))
    states = rng.choice(len(probabilities), size=n, p=probabilities / probabilities.sum())
    return np.column_stack([(states >> j & 1).astype(np.uint8) for j in range(model.size)])


def moments(model: IsingModel, tilts: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Return E[x], and log E[exp(t . x)] for each row t of `tilts`."""
    log_probabilities = _log_probabilities(model)
    log_means = np.array([logsumexp(log_probabilities + _subset_sums(t)) for t in tilts])
    means, probabilities = np.empty(model.size), np.exp(log_probabilities)
    for j in reversed(range(model.size)):
        off, on = np.split(probabilities, 2)
        means[j], probabilities = on.sum(), off + on
    return means.clip(0, 1), log_means


def _log_probabilities(model: IsingModel) -> Floats:
    log_weights = _log_weights(model)
    return log_weights - float(logsumexp(log_weights))


def _log_weights(model: IsingModel) -> Floats:
    log_weights = np.zeros(1)
    for j in range(model.size):
        gain = model.thresholds[j] + _subset_sums(model.weights[j, :j])
        log_weights = np.concatenate([log_weights, log_weights + gain])
    return log_weights


def _subset_sums(values: Floats) -> Floats:
    sums = np.zeros(1)
    for value in values:
        sums = np.concatenate([sums, sums + value])
    return sums
