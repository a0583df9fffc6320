"""How central each node is, in the whole network or between its communities.

An edge's length is 1 / |weight|. A measure that is undefined for a node is NaN.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from spinet.compute.compiled import compiled, inlined
from spinet.core.arrays import Flags, Floats, Integers

_TIE = 1e-12  # paths whose lengths differ by this share are equally short
_LEAST_WEIGHT = 1e-150  # keeps every distance finite


class Centralities(NamedTuple):
    strength: Floats
    expected_influence: Floats
    expected_influence_2step: Floats
    closeness: Floats
    betweenness: Floats


class DirectedCentralities(NamedTuple):
    out_strength: Floats
    in_strength: Floats
    out_expected_influence: Floats
    in_expected_influence: Floats


class CentralitySet(NamedTuple):
    """The centralities that suit a kind of network. A model declares which set it has."""

    measures: tuple[str, ...]
    of_whole: Callable[[Floats], tuple[Floats, ...]]
    of_bridges: Callable[[Floats, Integers], tuple[Floats, ...]]

    def measure(
        self, weights: Floats, communities: Integers | None, categories: Flags | None = None
    ) -> dict[str, Floats]:
        """Compute each measure by its name. With communities, the bridge measures follow.

        The edges of `categories` have no sign, so they are no part of an expected influence.
        """
        measured = dict(zip(self.measures, self.of_whole(weights), strict=True))
        if communities is not None:
            bridges = self.of_bridges(weights, communities)
            measured |= zip(bridge_forms(self.measures), bridges, strict=True)
        if categories is not None and categories.any():
            signed = self.measure(weights * np.outer(~categories, ~categories), communities)
            measured |= {name: signed[name] for name in measured if "influence" in name}
        return measured


def bridge_forms(measures: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"bridge_{name}" for name in measures)


def centralities(weights: Floats) -> Centralities:
    strength, influence = np.abs(weights).sum(axis=1), weights.sum(axis=1)
    distances, betweenness = _shortest_paths(np.abs(weights), np.arange(len(weights)))
    inside = _largest_component(np.isfinite(distances), strength)
    closeness = np.full(len(weights), np.nan)
    if inside.sum() > 1:
        closeness[inside] = 1 / distances[np.ix_(inside, inside)].sum(axis=1)
    two_steps = influence + (weights * influence).sum(axis=1)
    return Centralities(strength, influence, two_steps, closeness, betweenness)


def bridge_centralities(weights: Floats, communities: Integers) -> Centralities:
    """Measure each node's ties to the other communities only. Paths leave out negative edges."""
    foreign = communities[:, None] != communities
    influence = (weights * foreign).sum(axis=1)
    distances, betweenness = _shortest_paths(weights.clip(min=0), communities)
    reached = foreign & np.isfinite(distances)
    total = distances.sum(axis=1, where=reached)
    return Centralities(
        strength=np.abs(weights * foreign).sum(axis=1),
        expected_influence=influence,
        expected_influence_2step=influence + (weights @ weights * foreign).sum(axis=1),
        closeness=reached.sum(axis=1) / np.where(total > 0, total, np.nan),
        betweenness=betweenness,
    )


def directed_centralities(weights: Floats) -> DirectedCentralities:
    """Sum each node's edges to and from the others. Its loop does not count."""
    return directed_bridge_centralities(weights, np.arange(len(weights)))


def directed_bridge_centralities(weights: Floats, communities: Integers) -> DirectedCentralities:
    crossing = weights * (communities[:, None] != communities)
    sizes = np.abs(crossing)
    return DirectedCentralities(sizes.sum(1), sizes.sum(0), crossing.sum(1), crossing.sum(0))


MEASURES: tuple[str, ...] = Centralities._fields
UNDIRECTED = CentralitySet(MEASURES, centralities, bridge_centralities)
DIRECTED = CentralitySet(
    DirectedCentralities._fields, directed_centralities, directed_bridge_centralities
)


def z_scores(values: Floats) -> Floats:
    """Standardise among the nodes that have a value. All are NaN if those do not differ."""
    known = values[~np.isnan(values)]
    if not varies(known):
        return np.full(len(values), np.nan)
    scale = np.abs(known).max()  # or the squares of tiny values would vanish
    scores: Floats = (values - known.mean()) / scale / (known / scale).std(ddof=1)
    return scores


def varies(values: Floats) -> bool:
    """Whether the values differ by more than rounding."""
    return len(values) > 1 and bool(np.ptp(values) > _TIE * np.abs(values).max())


def _largest_component(connected: Flags, strength: Floats) -> Flags:
    """Of two equally large components the stronger wins, so the columns' order never decides."""
    member = np.lexsort((-(connected * strength).sum(axis=1), -connected.sum(axis=1)))[0]
    inside: Flags = connected[member]
    return inside


def _shortest_paths(weights: Floats, groups: Integers) -> tuple[Floats, Floats]:
    """All distances, and each node's betweenness over the pairs from different groups."""
    lengths = sparse.csr_array(weights)
    lengths.data = 1 / lengths.data.clip(min=_LEAST_WEIGHT)
    distances = dijkstra(lengths)
    order = np.argsort(distances, axis=1)
    both_ways = _count_paths(
        lengths.indptr, lengths.indices, lengths.data, distances, order, groups
    )
    return distances, both_ways / 2


@compiled
def _count_paths(
    starts: Integers,
    neighbours: Integers,
    lengths: Floats,
    distances: Floats,
    order: Integers,
    groups: Integers,
) -> Floats:
    """Brandes's accumulation. Row s of `order` lists the nodes by their distance from s."""
    p = len(groups)
    betweenness = np.zeros(p)
    for source in range(p):
        far, n_paths, carried = distances[source], np.zeros(p), np.zeros(p)
        n_paths[source] = 1.0
        for node in order[source]:
            for at in range(starts[node], starts[node + 1]):
                onward = neighbours[at]
                if _is_on_shortest_path(far[node], far[onward], lengths[at]):
                    n_paths[onward] += n_paths[node]
        for rank in range(p - 1, 0, -1):
            node = order[source, rank]
            if not n_paths[node]:
                continue
            for at in range(starts[node], starts[node + 1]):
                onward = neighbours[at]
                if _is_on_shortest_path(far[node], far[onward], lengths[at]):
                    beyond = carried[onward] + (groups[onward] != groups[source])
                    carried[node] += beyond * n_paths[node] / n_paths[onward]
            betweenness[node] += carried[node]
    return betweenness


@inlined
def _is_on_shortest_path(to_start: float, to_end: float, length: float) -> bool:
    """Whether an edge lies on a shortest path, given the distances to its two ends."""
    return to_end > to_start and to_end >= (to_start + length) * (1 - _TIE)
