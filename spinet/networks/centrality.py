"""How central each node is, in the whole network or between its communities.

An edge's length is 1 / |weight|. A measure that is undefined for a node is NaN.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from spinet.core.arrays import Flags, Floats, Integers
from spinet.core.compiled import compiled, inlined

_TIE = 1e-12  # paths whose lengths differ by this share are equally short
_LEAST_WEIGHT = 1e-150  # keeps every distance finite


class Centralities(NamedTuple):
    strength: Floats
    expected_influence: Floats
    expected_influence_2step: Floats
    closeness: Floats
    betweenness: Floats


MEASURES: tuple[str, ...] = Centralities._fields
BRIDGE_MEASURES = tuple(f"bridge_{name}" for name in MEASURES)


def measure_nodes(weights: Floats, communities: Integers | None) -> dict[str, Floats]:
    """Each measure by its name. With communities, the bridge measures follow."""
    measured = centralities(weights)._asdict()
    if communities is not None:
        measured |= zip(BRIDGE_MEASURES, bridge_centralities(weights, communities), strict=True)
    return measured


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
    """The same measures, towards the other communities only. Paths leave out negative edges."""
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


def z_scores(values: Floats) -> Floats:
    """Among the nodes that have a value. All NaN if those do not differ."""
    known = values[~np.isnan(values)]
    if not varies(known):
        return np.full(len(values), np.nan)
    scale = np.abs(known).max()  # or the squares of tiny values would vanish
    scores: Floats = (values - known.mean()) / scale / (known / scale).std(ddof=1)
    return scores


def varies(values: Floats) -> bool:
    """By more than rounding."""
    return len(values) > 1 and bool(np.ptp(values) > _TIE * np.abs(values).max())


def _largest_component(connected: Flags, strength: Floats) -> Flags:
    """Of two as large, the stronger, so that the order of the columns does not decide."""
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
    """Of an edge, given the distances to its two ends."""
    return to_end > to_start and to_end >= (to_start + length) * (1 - _TIE)
