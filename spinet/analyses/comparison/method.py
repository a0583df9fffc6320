"""The network comparison test (van Borkulo and others 2022). Differences are a minus b."""

from dataclasses import dataclass
from functools import partial
from itertools import starmap
from typing import Any, NamedTuple

import numpy as np

from spinet.analyses.common.resampling import (
    Refitting,
    Snapshot,
    check_draws,
    count_without_variance,
)
from spinet.analyses.comparison.groups import (
    Groups,
    names_of,
    require_one_coding,
)
from spinet.analyses.comparison.schema import (
    ALPHA,
    Adjustment,
    Comparison,
    ComparisonRequest,
    TestedNetworks,
)
from spinet.compute.tasks import SplitWork, split_draws
from spinet.compute.threads import Threads
from spinet.core.arrays import Array, Flags, Floats, Integers
from spinet.core.errors import InvalidInputError, pointer_to
from spinet.core.notices import Notice
from spinet.core.operation import Context
from spinet.maths.design import Draw
from spinet.networks.fitted import FittedNetwork
from spinet.networks.schema import GraphView, NetworkView, Node, edges_of, groups_of

_TIE = 1e-7  # above the solver's error, so that equal networks count as equal
_LOOKS = {"id", "kind", "x", "y", "label", "wording", "group"}


class Contrast(NamedTuple):
    """One value for each thing that is tested."""

    structure: Array  # M: the largest difference of an edge
    global_strength: Array
    edges: Array
    centralities: Array

    @staticmethod
    def of(a: Snapshot, b: Snapshot) -> "Contrast":
        edges = a.edges - b.edges
        strength = global_strength(a) - global_strength(b)
        return Contrast(np.abs(edges).max(), strength, edges, a.centralities - b.centralities)


@dataclass(frozen=True)
class Permuting:
    refitting: Refitting  # of the rows of all groups
    labels: Integers
    observed: Contrast

    def draw(
        self, index: int, rng: np.random.Generator, threads: Threads
    ) -> tuple[Contrast, Flags]:
        """Find which differences are at least as large as observed, and the nodes set aside."""
        groups = self.refitting.design.permute(self.labels, rng)
        a, b = (self.refitting.fit(group, rng, threads) for group in groups)
        both = zip(Contrast.of(a, b), self.observed, strict=True)
        return Contrast(*starmap(_reaches, both)), a.set_aside | b.set_aside


def _reaches(drawn: Array, seen: Array) -> Array:
    """Give 1 where a drawn difference is as large, else 0, and NaN where either is missing."""
    is_as_large = np.abs(drawn) >= np.abs(seen) * (1 - _TIE) - _TIE**2
    return np.where(np.isnan(drawn + seen), np.nan, is_as_large).astype(np.float16)


def global_strength(network: Snapshot) -> Array:
    total: Array = np.abs(network.edges).sum()
    return total


def p_values(reached: list[Contrast]) -> Contrast:
    """The observed split counts as one of the permutations, so no p-value is 0."""
    by_test = (np.array(test) for test in zip(*reached, strict=True))
    return Contrast(*(((test == 1).sum(0) + 1) / ((test >= 0).sum(0) + 1) for test in by_test))


def adjusted(p: Floats, adjustment: Adjustment) -> Floats:
    from scipy.stats import false_discovery_control

    if adjustment == "none" or not len(p):
        return p
    if adjustment == "bh":
        return np.asarray(false_discovery_control(p))
    order, holm = np.argsort(p), np.empty(len(p))
    holm[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return holm.clip(max=1)


def check(
    request: ComparisonRequest, context: Context, network_a: FittedNetwork, network_b: FittedNetwork
) -> None:
    check_groups(request, context, network_a, network_b)
    require_one_coding(network_a, network_b)


def check_groups(
    request: ComparisonRequest, context: Context, a: FittedNetwork, b: FittedNetwork
) -> None:
    check_draws(context.limits, 2 * request.n_permutations, a.pairs)
    Groups.of(a, b, request.pair_by)
    _tested(request, a)


def run(
    request: ComparisonRequest, context: Context, network_a: FittedNetwork, network_b: FittedNetwork
) -> SplitWork[Comparison]:
    groups, names = Groups.of(network_a, network_b, request.pair_by), names_of(network_a, network_b)
    if network_a.communities is None:
        network_a = network_a.with_nodes(
            {node.id: {"group": node.group} for node in network_b.nodes if node.group}
        )
    refitting = Refitting(groups.rows, groups.design, groups.settings, network_a.communities)
    snapshots, views = [], []
    for group, network in enumerate((network_a, network_b)):
        members = groups.members(group)
        weights, set_aside = _as_tested(network, groups, members, network_a.names, context)
        snapshots.append(refitting.snapshot(weights, set_aside))
        views.append(_view_of(network, network_a.nodes, weights, len(members.rows), names[group]))

    a, b = snapshots
    test = Permuting(refitting, groups.labels, Contrast.of(a, b))
    networks, tested = TestedNetworks(a=views[0], b=views[1]), _tested(request, network_a)
    observed = _Observed(
        request, networks, *tested, refitting, _design_fields(groups), groups.notices, a, b
    )
    n_draws, shape = request.n_permutations, groups.rows.shape
    return split_draws(test.draw, n_draws, request.seed, shape, observed.summarise)


def _design_fields(groups: Groups) -> dict[str, Any]:
    n_paired, column = groups.n_paired, groups.id_column
    return {
        "pair_by": column if n_paired else None,
        "n_paired": n_paired,
        "cluster": column,
        "n_clusters": groups.design.n_clusters if column else None,
    }


def _as_tested(
    network: FittedNetwork, groups: Groups, members: Draw, names: list[str], context: Context
) -> tuple[Floats, Flags]:
    """Estimate a group's network as the permutations are, with its nodes in the order of `names`.

    An estimate with random steps would then change, so it is kept unless its sample differs.
    """
    origin, rows = network.require_origin("A comparison"), groups.rows.take(members.rows)
    is_same = (len(rows), members.design.n_clusters) == (len(origin.rows), origin.design.n_clusters)
    if not (is_same and (network.graph.n_missing or network.graph.calibration)):
        return network.model.refit(rows, members.design, origin.settings, context.threads)
    order = network.positions(names, "/network_b")
    return network.weights[np.ix_(order, order)], rows.lack_variance()


def _view_of(
    network: FittedNetwork, nodes: list[Node], weights: Floats, n_rows: int, name: str
) -> NetworkView:
    edges = edges_of([node.id for node in nodes], weights, network.pairs)
    shared = network.graph.model_dump(include={"settings", "weight_scale", "selected_by_id"})
    return NetworkView(
        name=name,
        graph=GraphView(n_rows=n_rows, n_nodes=len(nodes), n_edges=len(edges), **shared),
        directed=network.model.directed,
        nodes=[Node(**node.model_dump(include=_LOOKS)) for node in nodes],
        edges=edges,
        notices=[],
    )


def _tested(request: ComparisonRequest, network: FittedNetwork) -> tuple[list[int], list[int]]:
    """Find the positions of the edges that were asked for, among all pairs, and of the nodes."""
    pairs = network.pairs
    nodes = network.positions(network.names if request.nodes is None else request.nodes, "/nodes")
    edges = set(range(len(pairs)) if request.edges is None else [])
    for at, ends in enumerate(request.edges or []):
        position = pairs.position(*network.positions(ends, pointer_to("edges", at)))
        if position is None:
            raise InvalidInputError("An edge needs two different nodes.", pointer_to("edges", at))
        edges.add(position)
    return sorted(edges), sorted(set(nodes))


@dataclass(frozen=True)
class _Observed:
    request: ComparisonRequest
    networks: TestedNetworks
    edges: list[int]
    nodes: list[int]
    refitting: Refitting
    design: dict[str, Any]
    notices: list[Notice]
    a: Snapshot
    b: Snapshot

    def summarise(self, draws: list[tuple[Contrast, Flags]]) -> Comparison:
        a, b, names = self.a, self.b, [node.id for node in self.networks.a.nodes]
        seen, p = Contrast.of(a, b), p_values([reached for reached, _ in draws])
        edges, nodes = self.edges, self.nodes
        n_lost, notices = count_without_variance(
            names, a.set_aside & b.set_aside, [lost for _, lost in draws], "permutations"
        )
        ends = [{"source": names[j], "target": names[k]} for j, k in self.refitting.pairs]
        by_edge = self._verdicts(edges, a.edges, b.edges, p.edges)
        by_measure = map(
            partial(self._verdicts, nodes), a.centralities, b.centralities, p.centralities
        )
        fields = {
            "name_a": self.networks.a.name,
            "name_b": self.networks.b.name,
            "n_rows_a": self.networks.a.graph.n_rows,
            "n_rows_b": self.networks.b.graph.n_rows,
            "networks": self.networks,
            "groups": groups_of(self.networks.a.nodes),
            "measures": self.refitting.model.centralities.measures,
            "n_without_variance": n_lost,
            "structure": {"statistic": seen.structure, "p_value": p.structure},
            "global_strength": {
                "a": global_strength(a),
                "b": global_strength(b),
                "difference": seen.global_strength,
                "statistic": abs(seen.global_strength),
                "p_value": p.global_strength,
            },
            "edges": [ends[at] | verdict for at, verdict in zip(edges, by_edge, strict=True)],
            "nodes": [
                {"id": names[j]} | dict(zip(self.refitting.measures, verdicts, strict=True))
                for j, *verdicts in zip(nodes, *by_measure, strict=True)
            ],
            "notices": self.notices + notices + self._out_of_reach(len(edges)),
        }
        return Comparison.model_validate(self.request.model_dump() | self.design | fields)

    def _verdicts(self, tested: list[int], a: Floats, b: Floats, p: Floats) -> list[dict[str, Any]]:
        p, corrected = np.where(np.isnan(a - b), np.nan, p), np.full(len(p), np.nan)
        known = [at for at in tested if not np.isnan(p[at])]
        corrected[known] = adjusted(p[known], self.request.adjust)
        columns = {"a": a, "b": b, "difference": a - b, "p_value": p, "p_adjusted": corrected}
        return [{name: values[at] for name, values in columns.items()} for at in tested]

    def _out_of_reach(self, n_edges: int) -> list[Notice]:
        n_needed = round((1 if self.request.adjust == "none" else n_edges) / ALPHA)
        if self.request.n_permutations >= n_needed:
            return []
        kind = "p-value" if self.request.adjust == "none" else "corrected p-value"
        message = (
            f"With {self.request.n_permutations} permutations, one differing edge cannot get a "
            f"{kind} below {ALPHA}. That takes {n_needed}, or fewer edges to correct for."
        )
        return [Notice("few-draws", message, "warning").with_values(n_needed=n_needed)]
