"""From two networks to their permutations, and from those to the result."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from spinet.analyses.common.draws import check_draws, count_without_variance
from spinet.analyses.common.snapshot import Refitting, Snapshot, pairs
from spinet.analyses.comparison.groups import (
    Groups,
    independent_groups,
    names_of,
    paired_groups,
    require_one_coding,
)
from spinet.analyses.comparison.permuting import (
    Contrast,
    Permuting,
    adjusted,
    global_strength,
    p_values,
)
from spinet.analyses.comparison.schema import ALPHA, Comparison, ComparisonRequest, TestedNetworks
from spinet.core.arrays import Flags, Floats
from spinet.core.errors import InvalidInputError, pointer_to
from spinet.core.notices import Notice
from spinet.core.operation import Context
from spinet.core.tasks import SplitWork, split_draws
from spinet.networks.fitted import FittedNetwork
from spinet.networks.model import Rows
from spinet.networks.registry import model_for
from spinet.networks.view import GraphView, NetworkView, Node, edges_of, groups_of

_LOOKS = {"id", "x", "y", "label", "wording", "group"}


def check(
    request: ComparisonRequest, context: Context, network_a: FittedNetwork, network_b: FittedNetwork
) -> None:
    check_groups(request, context, network_a, network_b)
    require_one_coding(network_a, network_b)


def check_groups(
    request: ComparisonRequest, context: Context, a: FittedNetwork, b: FittedNetwork
) -> None:
    check_draws(context.limits, 2 * request.n_permutations, len(a.names))
    _groups(request, a, b)
    _tested(request, a)


def run(
    request: ComparisonRequest, context: Context, network_a: FittedNetwork, network_b: FittedNetwork
) -> SplitWork[Comparison]:
    groups, names = _groups(request, network_a, network_b), names_of(network_a, network_b)
    if network_a.communities is None:
        network_a = network_a.with_nodes(
            {n.id: {"group": n.group} for n in network_b.nodes if n.group}
        )
    a, view_a = _as_tested(network_a, groups.a, names[0], network_a, context)
    b, view_b = _as_tested(network_b, groups.b, names[1], network_a, context)
    refit, paired = Refitting(groups.settings, network_a.communities), request.pair_by is not None
    test = Permuting(groups.a + groups.b, len(groups.a), paired, refit, Contrast.of(a, b))
    networks, tested = TestedNetworks(a=view_a, b=view_b), _tested(request, network_a)
    observed = _Observed(request, networks, *tested, refit.measures, groups.notices, a, b)
    n_draws, shape = request.n_permutations, test.pooled.shape
    return split_draws(test.draw, n_draws, request.seed, shape, observed.summarise)


def _as_tested(
    network: FittedNetwork, rows: Rows, name: str, first: FittedNetwork, context: Context
) -> tuple[Snapshot, NetworkView]:
    """With the nodes of the first network, and estimated as the permutations are.

    One whose random draws would then differ stays as it is.
    """
    origin = network.require_origin("A comparison")
    is_random = origin.settings.missing == "impute" or origin.settings.calibrated
    if not is_random or len(rows) < len(origin.rows):
        refit = model_for(origin.settings.method).refit
        weights, set_aside = refit(rows, origin.settings, context.threads)
    else:
        order = network.positions(first.names, "/network_b")
        weights, set_aside = network.model.weights[np.ix_(order, order)], rows.lack_variance()
    edges, settings = edges_of(first.names, weights), network.graph.settings
    graph = GraphView(n_rows=len(rows), n_nodes=len(weights), n_edges=len(edges), settings=settings)
    nodes = [Node(**node.model_dump(include=_LOOKS)) for node in first.nodes]
    view = NetworkView(name=name, graph=graph, nodes=nodes, edges=edges, notices=[])
    return Snapshot.of(weights, set_aside, first.communities), view


def _groups(request: ComparisonRequest, a: FittedNetwork, b: FittedNetwork) -> Groups:
    if request.pair_by is None:
        return independent_groups(a, b)
    return paired_groups(a, b, request.pair_by)


def _tested(request: ComparisonRequest, network: FittedNetwork) -> tuple[list[int], list[int]]:
    """The positions of the edges that were asked for, among all pairs, and of the nodes."""
    p = len(network.names)
    nodes = range(p) if request.nodes is None else network.positions(request.nodes, "/nodes")
    positions = {pair: at for at, pair in enumerate(pairs(p))}
    edges = set(positions.values() if request.edges is None else [])
    for at, ends in enumerate(request.edges or []):
        j, k = sorted(network.positions(ends, pointer_to("edges", at)))
        if j == k:
            raise InvalidInputError("An edge needs two different nodes.", pointer_to("edges", at))
        edges.add(positions[j, k])
    return sorted(edges), sorted(set(nodes))


@dataclass(frozen=True)
class _Observed:
    request: ComparisonRequest
    networks: TestedNetworks
    edges: list[int]
    nodes: list[int]
    measures: tuple[str, ...]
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
        ends = [{"source": names[j], "target": names[k]} for j, k in pairs(len(names))]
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
                {"id": names[j]} | dict(zip(self.measures, verdicts, strict=True))
                for j, *verdicts in zip(nodes, *by_measure, strict=True)
            ],
            "notices": self.notices + notices + self._out_of_reach(len(edges)),
        }
        return Comparison.model_validate(self.request.model_dump() | fields)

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
        return [Notice("few-draws", message).with_values(n_needed=n_needed)]
