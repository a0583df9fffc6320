"""The network comparison test (van Borkulo and others 2022), for any number of groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import comb
from typing import Any

import numpy as np

from spinet.analyses.common.resampling import (
    Refitting,
    Snapshot,
    check_draws,
    count_without_variance,
)
from spinet.analyses.comparison.groups import Groups, names_of, require_one_coding
from spinet.analyses.comparison.schema import ALPHA, Comparison, ComparisonRequest, TestedNetworks
from spinet.analyses.comparison.verdicts import Permuted
from spinet.compute.tasks import SplitWork, split_draws
from spinet.compute.threads import Threads
from spinet.core.arrays import Flags, Floats, Integers
from spinet.core.errors import InvalidInputError, pointer_to
from spinet.core.notices import Notice
from spinet.core.operation import Context
from spinet.maths.design import Draw
from spinet.networks.fitted import FittedNetwork
from spinet.networks.schema import GraphView, NetworkView, Node, edges_of, groups_of

_LOOKS = {"id", "kind", "x", "y", "label", "wording", "group"}


def check(
    request: ComparisonRequest, context: Context, network_a: FittedNetwork, network_b: FittedNetwork
) -> None:
    check_groups(request, context, [network_a, network_b])
    require_one_coding(network_a, network_b)


def check_groups(
    request: ComparisonRequest, context: Context, networks: Sequence[FittedNetwork]
) -> None:
    first, n_pairs = networks[0], comb(len(networks), 2)
    check_draws(context.limits, len(networks) * request.n_permutations, first.pairs)
    what, cure = "The pairs of groups would have {} tests", "Join some groups, or use fewer nodes"
    context.limits.check_work("max_listed_pairs", n_pairs * len(first.pairs), what, cure)
    n_values = request.n_permutations * n_pairs * len(first.pairs)
    context.limits.check_work("max_draw_cells", n_values, "The tests would hold {} values", cure)
    Groups.of(networks, request.pair_by)
    _tested(request, first)


def run(
    request: ComparisonRequest, context: Context, network_a: FittedNetwork, network_b: FittedNetwork
) -> SplitWork[Comparison]:
    return run_on_groups(request, context, [network_a, network_b], names_of(network_a, network_b))


def run_on_groups(
    request: ComparisonRequest,
    context: Context,
    networks: Sequence[FittedNetwork],
    names: Sequence[str],
) -> SplitWork[Comparison]:
    groups, first = Groups.of(networks, request.pair_by), networks[0]
    if first.communities is None:
        first = first.with_nodes({n.id: {"group": n.group} for n in networks[1].nodes if n.group})
    refitting = Refitting(
        groups.rows, groups.design, groups.settings, first.communities, first.categories
    )
    snapshots, views = [], []
    for group, network in enumerate(networks):
        members = groups.members(group)
        weights, set_aside = _as_tested(network, groups, members, first.names, context)
        snapshots.append(refitting.snapshot(weights, set_aside))
        views.append(_view_of(network, first.nodes, weights, len(members.rows), names[group]))

    observed = _Observed(
        request,
        views,
        *_tested(request, first),
        refitting,
        _design_fields(groups),
        groups.notices,
        snapshots,
    )
    draw, shape = partial(fit_permuted, refitting, groups.labels), groups.rows.shape
    return split_draws(draw, request.n_permutations, request.seed, shape, observed.summarise)


def fit_permuted(
    refitting: Refitting, labels: Integers, index: int, rng: np.random.Generator, threads: Threads
) -> list[Snapshot]:
    return [refitting.fit(group, rng, threads) for group in refitting.design.permute(labels, rng)]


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
    edges = edges_of(nodes, weights, network.pairs)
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
    networks: list[NetworkView]
    edges: list[int]
    nodes: list[int]
    refitting: Refitting
    design: dict[str, Any]
    notices: list[Notice]
    snapshots: list[Snapshot]

    def summarise(self, draws: list[list[Snapshot]]) -> Comparison:
        (a, b, *others), nodes = self.networks, self.networks[0].nodes
        ids, names = [node.id for node in nodes], [network.name or "" for network in self.networks]
        n_lost, notices = count_without_variance(
            ids,
            np.all([group.set_aside for group in self.snapshots], axis=0),
            [np.any([group.set_aside for group in draw], axis=0) for draw in draws],
            "permutations",
        )
        permuted = Permuted.of(
            [self.snapshots, *draws], self.refitting, ids, self.edges, self.nodes
        )
        fields = permuted.verdicts(names, self.request.adjust) | {
            "names": names,
            "n_rows": [network.graph.n_rows for network in self.networks],
            "networks": TestedNetworks(a=a, b=b, others=others),
            "groups": groups_of(nodes),
            "measures": self.refitting.model.centralities.measures,
            "n_without_variance": n_lost,
            "notices": self.notices + notices + self._out_of_reach(),
        }
        if not others:
            fields |= {
                "name_a": a.name,
                "name_b": b.name,
                "n_rows_a": a.graph.n_rows,
                "n_rows_b": b.graph.n_rows,
            }
        return Comparison.model_validate(self.request.model_dump() | self.design | fields)

    def _out_of_reach(self) -> list[Notice]:
        counts_tests = self.request.adjust in ("holm", "bh")
        n_needed = round(
            (len(self.edges) * comb(len(self.networks), 2) if counts_tests else 1) / ALPHA
        )
        if self.request.n_permutations >= n_needed:
            return []
        kind = "p-value" if self.request.adjust == "none" else "corrected p-value"
        cure = ', or "adjust": "maxt"' if counts_tests else ""
        message = (
            f"With {self.request.n_permutations} permutations, one differing edge cannot get a "
            f"{kind} below {ALPHA}. That takes {n_needed}{cure}."
        )
        return [Notice("few-draws", message, "warning").with_values(n_needed=n_needed)]
