"""eLasso (van Borkulo and others 2014), as the R package IsingFit computes it."""

import numpy as np

from spinet.core.parallel import Threads
from spinet.networks.ising.model import IsingModel
from spinet.networks.ising.solver.choice import Choices, Search, choose_points
from spinet.networks.ising.solver.patterns import Patterns
from spinet.networks.settings import Rule

_MOST_BLOCKS = 64
_BLOCKS_PER_THREAD = 7
_BLOCK_WORK = 100_000  # in codes times nodes


def regress_nodes(patterns: Patterns, search: Search, threads: Threads) -> Choices:
    p = len(search.usable)
    choices = Choices.blank(p)
    # A call from Python costs as much as a small node, so only large work is cut finely.
    n_blocks = _BLOCKS_PER_THREAD * (threads.count - 1) + 1 + len(patterns.codes) * p // _BLOCK_WORK
    blocks = np.array_split(np.arange(p), min(p, n_blocks, _MOST_BLOCKS))
    threads.map(lambda nodes: choose_points(patterns, search, nodes, choices), blocks)
    return choices


def join_slopes(choices: Choices, rule: Rule) -> IsingModel:
    slopes, thresholds = choices.coefficients[:, :-1], choices.coefficients[:, -1]
    weights = (slopes + slopes.T) / 2
    if rule == "and":
        weights[(slopes == 0) | (slopes.T == 0)] = 0.0
    return IsingModel(weights, thresholds.copy())
