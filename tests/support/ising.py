"""Ising models whose answers are known."""

import itertools

import numpy as np
from scipy.special import gammaln, logsumexp, softmax

from spinet.maths.ising.model import IsingModel


def random_model(p, seed, density=0.5, scale=1.0):
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.normal(0, scale, (p, p)) * (rng.random((p, p)) < density), k=1)
    return IsingModel(upper + upper.T, rng.normal(size=p))


def brute_force(model, values=(0, 1)):
    states = np.array(list(itertools.product(values, repeat=model.size)), float)
    pairs = list(itertools.combinations(range(model.size), 2))
    log_weights = [
        model.thresholds @ x + sum(model.weights[j, k] * x[j] * x[k] for j, k in pairs)
        for x in states
    ]
    total = np.exp(log_weights).sum()
    return states, np.exp(log_weights) / total, np.log(total)


def equal_weights(p, weight, threshold):
    return IsingModel(weight * (1 - np.eye(p)), np.full(p, threshold))


def by_counting(p, weight, threshold):
    """With equal weights, the chance of each sum score, of a node, and log Z."""
    sums = np.arange(p + 1)
    ways = gammaln(p + 1) - gammaln(sums + 1) - gammaln(p - sums + 1)
    log_weights = ways + threshold * sums + weight * sums * (sums - 1) / 2
    return softmax(log_weights), softmax(log_weights) @ sums / p, logsumexp(log_weights)
