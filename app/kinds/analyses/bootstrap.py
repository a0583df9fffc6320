"""Intervals for edges and centralities, and tests of their differences."""

from functools import partial
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from app.kinds.analyses.common import (
    Analysis,
    OfNetwork,
    WithoutVariance,
    analysis_example,
    check_draws,
    count_without_variance,
    split_draws,
)
from app.kinds.analyses.measures import PerMeasure
from app.kinds.base import (
    Context,
    JobKind,
    NewObject,
    ObjectType,
    OrNull,
    Seeded,
    SplitWork,
    example,
)
from app.kinds.network_object import Edge, NamedModel
from spinet.core.arrays import Flags, Floats, Integers
from spinet.core.notices import Notice
from spinet.networks.centrality import MEASURES, centralities
from spinet.networks.ising.analyses.bootstrap import Resampling, difference_intervals
from spinet.networks.ising.analyses.snapshot import Snapshot, interval, pairs, upper_triangle


class BootstrapRequest(Seeded):
    model_config = example(n_resamples=1000, seed=1)

    n_resamples: int = Field(1000, ge=2)
    n_compared: int = Field(
        60,
        ge=0,
        le=300,
        description="Differences are tested among this many of the strongest edges, and of the "
        "most central nodes.",
    )


class BootstrapParameters(BootstrapRequest, OfNetwork):
    pass


class Interval(BaseModel):
    mean: float
    lower: float
    upper: float


class EdgeInterval(Interval, Edge):
    share_nonzero: float


class CentralityInterval(Interval):
    value: OrNull


class NodeIntervals(PerMeasure[CentralityInterval]):
    id: str


class Difference(BaseModel):
    difference: float = Field(description="a minus b, in the whole sample.")
    lower: float
    upper: float
    significant: bool = Field(description="The interval leaves out 0. It is not corrected.")


class NodeDifference(Difference):
    a: str
    b: str


class EdgeDifference(Difference):
    a: list[str]
    b: list[str]


class Differences(PerMeasure[list[NodeDifference]]):
    edges: list[EdgeDifference]


class BootstrapSummary(Analysis):
    n_resamples: int
    n_without_variance: WithoutVariance


class Bootstrap(BootstrapSummary):
    model_config = example(
        **analysis_example(network_id="8c41d0f29ab7e365", n_resamples=1000, n_without_variance=0),
        edges=[
            {"source": "worry", "target": "tense", "weight": 1.4, "share_nonzero": 1}
            | {"mean": 1.4, "lower": 1.1, "upper": 1.7}
        ],
        nodes=[
            {"id": name}
            | {m: {"value": 1.4, "mean": 1.4, "lower": 1.1, "upper": 1.7} for m in MEASURES}
            for name in ("worry", "tense")
        ],
        differences={name: [] for name in ("edges", *MEASURES)},
    )

    edges: list[EdgeInterval] = Field(description="Every pair of nodes.")
    nodes: list[NodeIntervals]
    differences: Differences


BOOTSTRAP = ObjectType("bootstrap", "bootstraps", Bootstrap, BootstrapSummary)


def _check(request: BootstrapParameters, context: Context) -> BootstrapParameters:
    origin = context.inputs["network_id"].require_origin("A bootstrap")
    check_draws(context.limits, request.n_resamples, origin.rows.n_columns)
    return request.with_seed()


def _run(request: BootstrapParameters, context: Context) -> SplitWork[Any]:
    network: NamedModel = context.inputs["network_id"]
    origin = network.require_origin("A bootstrap")
    draw = Resampling(origin.rows, origin.settings).draw
    finish = partial(_product, request, network, origin.rows.lack_variance())
    return split_draws(draw, request.n_resamples, request.seed, origin.rows.shape, finish)


def _product(
    request: BootstrapParameters, network: NamedModel, set_aside: Flags, draws: list[Snapshot]
) -> NewObject:
    names, most = network.names, request.n_compared
    ends = [[names[j], names[k]] for j, k in pairs(len(names))]
    weights, drawn_weights = (
        upper_triangle(network.model.weights),
        np.array([d.edges for d in draws]),
    )
    shares = np.mean(drawn_weights != 0, axis=0)
    edges = [
        {"source": source, "target": target, "weight": weight, "share_nonzero": share} | spread
        for (source, target), weight, share, spread in zip(
            ends, weights, shares, _intervals(drawn_weights), strict=True
        )
    ]
    n_edges = int(np.count_nonzero(weights))
    strongest = _highest(np.abs(weights), min(most, n_edges))
    differences = {"edges": _differences(ends, weights, drawn_weights, strongest)}

    nodes: list[dict[str, Any]] = [{"id": name} for name in names]
    by_measure = np.array([draw.centralities for draw in draws]).swapaxes(0, 1)
    observed = centralities(network.model.weights)
    for measure, values, drawn in zip(MEASURES, observed, by_measure, strict=True):
        for node, value, spread in zip(nodes, values, _intervals(drawn), strict=True):
            node[measure] = {"value": value} | spread
        counted = np.nan_to_num(values)
        differences[measure] = _differences(names, counted, drawn, _highest(counted, most))

    n_lost, notices = count_without_variance(
        names, set_aside, [draw.set_aside for draw in draws], "resamples"
    )
    if max(len(names), n_edges) > most:
        message = (
            f"Differences were tested among at most {most} of the strongest edges, and of the most "
            "central nodes. n_compared sets that number."
        )
        notices.append(Notice("differences-limited", message))
    fields = {"edges": edges, "nodes": nodes, "differences": differences, "notices": notices}
    return BOOTSTRAP.product(request.model_dump() | fields | {"n_without_variance": n_lost})


def _highest(values: Floats, count: int) -> Integers:
    return np.argsort(-values, kind="stable")[:count]


def _intervals(draws: Floats) -> list[dict[str, float]]:
    figures = np.vstack([draws.mean(axis=0), interval(draws)]).T.tolist()
    return [{"mean": mean, "lower": lower, "upper": upper} for mean, lower, upper in figures]


def _differences(
    names: list[Any], values: Floats, draws: Floats, among: Integers
) -> list[dict[str, Any]]:
    return [
        {"a": names[a], "b": names[b], "difference": values[a] - values[b]}
        | {"lower": lower, "upper": upper, "significant": lower > 0 or upper < 0}
        for a, b, lower, upper in difference_intervals(draws, among)
    ]


BOOTSTRAP_JOB = JobKind(BOOTSTRAP, BootstrapParameters, OfNetwork.needs, _check, _run)
