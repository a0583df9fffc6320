"""Find groups of nodes that are tied to each other. The sign of an edge does not count."""

import networkx as nx
import numpy as np

from spinet.core.arrays import Floats, Integers
from spinet.core.limits import Limits
from spinet.networks.view import CommunityMethod
from spinet.networks.walktrap import walktrap

DEFAULT_SEED = 0


def find_communities(
    weights: Floats, method: CommunityMethod, limits: Limits, seed: int = DEFAULT_SEED
) -> Integers:
    """Each node's, numbered from 1 in the order of the nodes."""
    sizes, n_edges = _scaled_sizes(weights), int(np.count_nonzero(weights)) // 2
    what, cure = "The network has {} edges to find groups in", "Give the groups yourself"
    limits.check_work("max_listed_pairs", n_edges, what, cure)
    if method == "walktrap":
        found = walktrap(sizes)
    else:
        found = np.empty(len(sizes), int)
        for at, members in enumerate(nx.community.louvain_communities(nx.Graph(sizes), seed=seed)):
            found[list(members)] = at
    numbers = {own: at for at, own in enumerate(dict.fromkeys(found.tolist()), start=1)}
    return np.array([numbers[own] for own in found.tolist()])


def modularity(weights: Floats, communities: Integers) -> float | None:
    """None without edges."""
    if not weights.any():
        return None
    shares = (sizes := _scaled_sizes(weights)) / sizes.sum()
    beyond_chance = shares - np.outer(shares.sum(axis=1), shares.sum(axis=1))
    return float(beyond_chance[communities[:, None] == communities].sum())


def _scaled_sizes(weights: Floats) -> Floats:
    """The largest is 1, so that no product of two vanishes."""
    sizes: Floats = np.abs(weights) / (np.abs(weights).max() or 1)
    return sizes
