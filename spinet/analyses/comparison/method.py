"""From two networks to their permutations, and from those to the result."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from spinet.analyses.common.draws import check_draws, count_without_variance
from spinet.analyses.common.snapshot import Snapshot, pairs
from spinet.analyses.comparison.groups import Groups, independent_groups, paired_groups
from spinet.analyses.comparison.permuting import (
    Contrast,
    Permuting,
    adjusted,
    global_strength,
    p_values,
)
from spinet.analyses.comparison.schema import Comparison, ComparisonRequest
from spinet.core.arrays import Flags, Floats
from spinet.core.errors import InvalidInputError, pointer_to
from spinet.core.notices import Notice
from spinet.core.operation import Context
from spinet.core.tasks import SplitWork, split_draws
from spinet.networks.centrality import MEASURES
from spinet.networks.fitted import FittedNetwork
from spinet.networks.model import Rows

_ALPHA = 0.05


def check(
    request: ComparisonRequest, context: Context, network_a: FittedNetwork, network_b: FittedNetwork
) -> None:
    check_draws(context.limits, 2 * request.n_permutations, len(network_a.names))
    _groups(request, network_a, network_b)
    _tested(request, network_a)


def run(
    request: ComparisonRequest, context: Context, network_a: FittedNetwork, network_b: FittedNetwork
) -> SplitWork[Comparison]:
    groups = _groups(request, network_a, network_b)
    a = _as_tested(network_a, groups.a, network_a.names, context)
    b = _as_tested(network_b, groups.b, network_a.names, context)
    pooled, paired = groups.a + groups.b, request.pair_by is not None
    test = Permuting(pooled, len(groups.a), paired, groups.settings, Contrast.of(a, b))
    finish = _Observed(
        request, network_a.names, *_tested(request, network_a), groups, a, b
    ).summarise
    return split_draws(test.draw, request.n_permutations, request.seed, pooled.shape, finish)


def _as_tested(network: FittedNetwork, rows: Rows, names: list[str], context: Context) -> Snapshot:
    """Estimated as the permutations are, but for one whose random draws would then differ."""
    origin, order = network.require_origin("A comparison"), network.positions(names, "/network_b")
    is_random = origin.settings.missing == "impute" or origin.settings.calibrated
    if not is_random or len(rows) < len(origin.rows):
        return Snapshot.of(rows, origin.settings, context.threads)
    return Snapshot.of_weights(network.model.weights[np.ix_(order, order)], rows.lack_variance())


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
    names: list[str]
    edges: list[int]
    nodes: list[int]
    groups: Groups
    a: Snapshot
    b: Snapshot

    def summarise(self, draws: list[tuple[Contrast, Flags]]) -> Comparison:
        a, b, names = self.a, self.b, self.names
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
            "n_rows_a": len(self.groups.a),
            "n_rows_b": len(self.groups.b),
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
                {"id": names[j]} | dict(zip(MEASURES, verdicts, strict=True))
                for j, *verdicts in zip(nodes, *by_measure, strict=True)
            ],
            "notices": self.groups.notices + notices + self._out_of_reach(len(edges)),
        }
        return Comparison.model_validate(self.request.model_dump() | fields)

    def _verdicts(self, tested: list[int], a: Floats, b: Floats, p: Floats) -> list[dict[str, Any]]:
        corrected = adjusted(p[tested], self.request.adjust)
        return [
            {"a": a[at], "b": b[at], "difference": a[at] - b[at], "p_value": p[at], "p_adjusted": q}
            for at, q in zip(tested, corrected, strict=True)
        ]

    def _out_of_reach(self, n_edges: int) -> list[Notice]:
        n_needed = round((1 if self.request.adjust == "none" else n_edges) / _ALPHA)
        if self.request.n_permutations >= n_needed:
            return []
        message = (
            f"With {self.request.n_permutations} permutations, one differing edge cannot get a "
            f"p_adjusted below {_ALPHA}. That takes {n_needed}, or fewer `edges` to correct for."
        )
        return [Notice("few-draws", message)]
