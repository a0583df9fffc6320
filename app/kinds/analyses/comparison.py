"""The job that tests whether two groups have the same network."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from app.kinds.analyses.common import (
    check_draws,
    count_without_variance,
    split_draws,
)
from app.kinds.analyses.comparison_object import COMPARISON
from app.kinds.analyses.groups import Groups, independent_groups, origins, paired_groups
from app.kinds.base import Context, JobKind, Need, NewObject, Seeded, SplitWork, example
from app.kinds.dataset import DATASET
from app.kinds.network_object import NETWORK, NamedModel
from spinet.core.arrays import Flags, Floats
from spinet.core.errors import InvalidInputError, pointer_to
from spinet.core.notices import Notice
from spinet.data.table.values import tidy
from spinet.networks.centrality import MEASURES
from spinet.networks.ising.analyses.comparison import (
    Adjustment,
    Contrast,
    Permuting,
    adjusted,
    global_strength,
    p_values,
)
from spinet.networks.ising.analyses.snapshot import Snapshot, pairs

_ALPHA = 0.05


class ComparisonRequest(Seeded):
    model_config = example(network_a="8c41d0f29ab7e365", network_b="27d5f80e3b1c9a46", seed=1)

    network_a: str
    network_b: str
    n_permutations: int = Field(1000, ge=1)
    pair_by: str | None = Field(None, description="The ID column, if both hold the same people.")
    adjust: Adjustment = Field("none", description="`bh` is Benjamini and Hochberg's correction.")
    edges: list[Annotated[list[str], Field(min_length=2, max_length=2)]] | None = Field(
        None, description="The pairs to test. By default, all."
    )
    nodes: list[str] | None = Field(None, description="The nodes to test. By default, all.")


def _networks(request: ComparisonRequest) -> list[Need]:
    return [Need(name, NETWORK.name, getattr(request, name)) for name in ("network_a", "network_b")]


def _datasets(request: ComparisonRequest, inputs: Mapping[str, Any]) -> list[Need]:
    if request.pair_by is None:
        return []
    a, b = origins(inputs["network_a"], inputs["network_b"])
    return [Need("data_a", DATASET.name, a.dataset_id), Need("data_b", DATASET.name, b.dataset_id)]


def _groups(request: ComparisonRequest, context: Context) -> Groups:
    inputs = context.inputs
    a, b = inputs["network_a"], inputs["network_b"]
    if request.pair_by is None:
        return independent_groups(a, b)
    return paired_groups(a, b, (inputs["data_a"], inputs["data_b"]), request.pair_by)


def _tested(request: ComparisonRequest, network: NamedModel) -> tuple[list[int], list[int]]:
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


def _check(request: ComparisonRequest, context: Context) -> ComparisonRequest:
    network = context.inputs["network_a"]
    check_draws(context.limits, 2 * request.n_permutations, len(network.names))
    _groups(request, context)
    _tested(request, network)
    return request.with_seed().model_copy(
        update={"pair_by": request.pair_by and tidy(request.pair_by)}
    )


def _run(request: ComparisonRequest, context: Context) -> SplitWork[Any]:
    groups = _groups(request, context)
    a, b = (Snapshot.of(rows, groups.settings, context.threads) for rows in (groups.a, groups.b))
    pooled, paired = groups.a + groups.b, request.pair_by is not None
    test = Permuting(pooled, len(groups.a), paired, groups.settings, Contrast.of(a, b))
    finish = _Observed(request, context.inputs["network_a"], groups, a, b).product
    return split_draws(test.draw, request.n_permutations, request.seed, pooled.shape, finish)


@dataclass(frozen=True)
class _Observed:
    request: ComparisonRequest
    network: NamedModel
    groups: Groups
    a: Snapshot
    b: Snapshot

    def product(self, draws: list[tuple[Contrast, Flags]]) -> NewObject:
        a, b, names = self.a, self.b, self.network.names
        seen, p = Contrast.of(a, b), p_values([reached for reached, _ in draws])
        edges, nodes = _tested(self.request, self.network)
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
        return COMPARISON.product(self.request.model_dump() | fields)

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


COMPARISON_JOB = JobKind(COMPARISON, ComparisonRequest, _networks, _check, _run, _datasets)
