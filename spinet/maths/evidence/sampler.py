"""Gibbs sampling of which pairs have an edge, given a quadratic log-likelihood.

An interaction is 0, or normal with the slab's variance. The share of edges has a Beta(1, 1) prior,
and the slab's variance a scaled inverse chi-square one. A pair's inclusion probability is the mean
of its conditional probabilities, which has less noise than the share of draws that include it.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spinet.compute.compiled import compiled
from spinet.compute.threads import stop_if_interrupted
from spinet.core.arrays import Floats, Integers
from spinet.maths.evidence.quadratic import Quadratic
from spinet.maths.vectors import add_multiple

SLAB_SD, SLAB_DEGREES = 0.2, 4.0  # of the prior on the slab: a log odds ratio of about 0.8

_SWEEPS_AT_A_TIME = 25


class Chain(NamedTuple):
    inclusion: Floats  # by pair
    exclusion: Floats  # It is kept apart, since 1 minus a probability near 1 is rounding.
    theta: Floats  # the posterior mean
    slab_sd: float


def run_chains(
    quadratic: Quadratic,
    starts: Integers,
    start: Floats,
    n_chains: int,
    n_sweeps: int,
    rng: np.random.Generator,
    slab_degrees: float = SLAB_DEGREES,
) -> list[Chain]:
    """Half the chains start from no edges, and half from `start`. This uses up `quadratic`."""
    (precision, pull), start, sizes = quadratic, start.copy(), np.diff(starts)
    # The slab has no direction, so a block can be turned until its terms are independent.
    turns = [
        (slice(a, b), np.linalg.eigh(precision[a:b, a:b])[1])
        for a, b in pairwise(starts)
        if b > a + 1
    ]
    for block, turn in turns:
        precision[block], pull[block], start[block] = (
            turn.T @ precision[block],
            pull[block] @ turn,
            start[block] @ turn,
        )
        precision[:, block] = precision[:, block] @ turn

    chains, n_burnt = [], max(n_sweeps // 5, _SWEEPS_AT_A_TIME)
    for at in range(n_chains):
        theta = start * (at % 2)
        residual, sums, means = (
            pull - precision @ theta,
            np.zeros((2, len(sizes))),
            np.zeros(len(theta)),
        )
        spreads, n_kept = list[float](), 0
        for done in range(0, n_burnt + n_sweeps, _SWEEPS_AT_A_TIME):
            stop_if_interrupted()
            if done <= n_burnt:
                sums[:], means[:], spreads, n_kept = 0, 0, [], 0
            spreads.append(
                _sweep(precision, residual, starts, theta, slab_degrees, rng, sums, means)
            )
            n_kept += _SWEEPS_AT_A_TIME
        for block, turn in turns:
            means[block] = turn @ means[block]
        chains.append(
            Chain(sums[0] / n_kept, sums[1] / n_kept, means / n_kept, float(np.mean(spreads)))
        )
    return chains


@compiled
def _sweep(
    precision: Floats,
    residual: Floats,
    starts: Integers,
    theta: Floats,
    slab_degrees: float,
    rng: np.random.Generator,
    sums: Floats,
    means: Floats,
) -> float:
    """Run some sweeps, and return the slab's last SD. `residual` is pull - precision theta."""
    n_pairs, slab = len(starts) - 1, 0.0
    for _ in range(_SWEEPS_AT_A_TIME):
        n_edges, n_terms, squares = 0, slab_degrees, slab_degrees * SLAB_SD**2
        for pair in range(n_pairs):
            n_edges += theta[starts[pair]] != 0
            for at in range(starts[pair], starts[pair + 1]):
                n_terms += theta[at] != 0
                squares += theta[at] ** 2 * (starts[pair + 1] - starts[pair])
        slab = squares / (2 * rng.standard_gamma(n_terms / 2))

        for pair in range(n_pairs):
            first, end = starts[pair], starts[pair + 1]
            n_edges -= theta[first] != 0
            # With the share of edges integrated out, the other pairs set the prior odds.
            log_odds, prior = math.log((n_edges + 1) / (n_pairs - n_edges)), (end - first) / slab
            for at in range(first, end):
                own, total = residual[at] + precision[at, at] * theta[at], precision[at, at] + prior
                log_odds += (own**2 / total + math.log(prior / total)) / 2
            odds = math.exp(min(log_odds, 600.0))
            sums[0, pair] += odds / (1 + odds)
            sums[1, pair] += 1 / (1 + odds)
            is_edge = rng.random() * (1 + odds) < odds
            n_edges += is_edge
            for at in range(first, end):
                own, total = residual[at] + precision[at, at] * theta[at], precision[at, at] + prior
                drawn = own / total + rng.standard_normal() / math.sqrt(total) if is_edge else 0.0
                if drawn != theta[at]:
                    add_multiple(residual, theta[at] - drawn, precision[at])
                theta[at] = drawn
                means[at] += drawn
    return math.sqrt(slab)
