"""Find groups of nodes that are tied to each other. The sign of an edge does not count.

Walktrap (Pons and Latapy 2005) joins nodes from which short random walks end alike. It follows the
paper's shortcuts as igraph does, since those decide some merges.
"""

import heapq
from dataclasses import dataclass
from typing import Literal

import numpy as np

from spinet.core.arrays import Floats, Integers

CommunityMethod = Literal["walktrap", "louvain"]

DEFAULT_SEED = 0

_STEPS = 4


def find_communities(
    weights: Floats, method: CommunityMethod, seed: int = DEFAULT_SEED
) -> Integers:
    """Return each node's community. They are numbered from 1, in the order of the nodes."""
    import networkx as nx

    sizes = _scaled_sizes(weights)
    if method == "walktrap":
        found = walktrap(sizes)
    else:
        found = np.empty(len(sizes), int)
        for at, members in enumerate(nx.community.louvain_communities(nx.Graph(sizes), seed=seed)):
            found[list(members)] = at
    numbers = {label: at for at, label in enumerate(dict.fromkeys(found.tolist()), start=1)}
    return np.array([numbers[label] for label in found.tolist()])


def modularity(weights: Floats, communities: Integers) -> float | None:
    """Newman's modularity, or None for a network without edges."""
    if not (sizes := _scaled_sizes(weights)).any():
        return None
    shares = sizes / sizes.sum()
    beyond_chance = shares - np.outer(shares.sum(axis=1), shares.sum(axis=1))
    return float(beyond_chance[communities[:, None] == communities].sum())


def _scaled_sizes(weights: Floats) -> Floats:
    """Make each tie's size symmetric, and the largest 1, so that no product of two vanishes."""
    sizes = np.abs(weights) + np.abs(weights.T)
    np.fill_diagonal(sizes, 0)
    scaled: Floats = sizes / (sizes.max() or 1)
    return scaled


@dataclass(frozen=True)
class _Link:
    """Between two communities that an edge joins."""

    cost: float  # the growth in squared distances that their merge would bring
    is_exact: bool
    weight: float


@dataclass(frozen=True)
class _Community:
    members: list[int]
    walk: Floats  # where its walks end, scaled so that distances are Euclidean
    strength: float
    links: dict[int, _Link]


def walktrap(sizes: Floats) -> Integers:
    """Each node's community, at the cut of highest modularity. `sizes` are weights of 0 or more."""
    merging = _Merging(sizes)
    best, modularity, highest = merging.membership(), 0.0, 0.0
    while pair := merging.cheapest():
        modularity += merging.merge(*pair)
        if modularity > highest:
            best, highest = merging.membership(), modularity
    return best


class _Merging:
    def __init__(self, sizes: Floats) -> None:
        self._n_nodes = self._next_id = len(sizes)
        self._total = float(sizes.sum())
        self._queue: list[tuple[float, int, int]] = []
        self._communities = {
            j: _Community([j], walk, float(sizes[j].sum()), {})
            for j, walk in enumerate(_walks(sizes))
        }
        for j, k in np.argwhere(np.triu(sizes)).tolist():
            self._link(j, k, _Link(self._exact_cost(j, k), True, sizes[j, k]))

    def membership(self) -> Integers:
        membership = np.empty(self._n_nodes, int)
        for number, community in self._communities.items():
            membership[community.members] = number
        return membership

    def cheapest(self) -> tuple[int, int] | None:
        """An estimated cost is worked out exactly only once it is the lowest."""
        while self._queue:
            _, a, b = heapq.heappop(self._queue)
            if a in self._communities and b in self._communities:
                link = self._communities[a].links[b]
                if link.is_exact:
                    return a, b
                self._link(a, b, _Link(self._exact_cost(a, b), True, link.weight))
        return None

    def merge(self, a: int, b: int) -> float:
        """Return the gain in modularity."""
        first, second = self._communities.pop(a), self._communities.pop(b)
        between, n_first, n_second = first.links[b], len(first.members), len(second.members)
        walk = (n_first * first.walk + n_second * second.walk) / (n_first + n_second)
        merged, self._next_id = self._next_id, self._next_id + 1
        self._communities[merged] = _Community(
            first.members + second.members, walk, first.strength + second.strength, {}
        )
        for other in (first.links.keys() | second.links.keys()) - {a, b}:
            links, n_other = self._communities[other].links, len(self._communities[other].members)
            # Where only one of the two touches `other`, their own distance stands in for the gap.
            unknown = _Link(between.cost, False, 0.0)
            to_first, to_second = links.pop(a, unknown), links.pop(b, unknown)
            cost = (
                (n_first + n_other) * to_first.cost
                + (n_second + n_other) * to_second.cost
                - n_other * between.cost
            ) / (n_first + n_second + n_other)
            is_exact = to_first.is_exact and to_second.is_exact
            self._link(other, merged, _Link(cost, is_exact, to_first.weight + to_second.weight))
        return 2 * (between.weight - first.strength * second.strength / self._total) / self._total

    def _link(self, a: int, b: int, link: _Link) -> None:
        self._communities[a].links[b] = self._communities[b].links[a] = link
        heapq.heappush(self._queue, (link.cost, a, b))

    def _exact_cost(self, a: int, b: int) -> float:
        first, second = self._communities[a], self._communities[b]
        distance = float(np.sum((first.walk - second.walk) ** 2))
        return distance / (1 / len(first.members) + 1 / len(second.members))


def _walks(sizes: Floats) -> Floats:
    """Each node gets a loop of its edges' mean weight, so that a walk may stay where it is."""
    degrees = np.count_nonzero(sizes, axis=1)
    looped = sizes + np.diag(np.where(degrees, sizes.sum(axis=1) / degrees.clip(min=1), 1))
    totals = looped.sum(axis=1)
    ends: Floats = np.linalg.matrix_power(looped / totals[:, None], _STEPS) / np.sqrt(totals)
    return ends
