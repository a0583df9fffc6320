"""From a network to its resamples, and from those to the result."""

from functools import partial
from typing import Any

import numpy as np

from spinet.analyses.bootstrap.resampling import Resampling, difference_intervals
from spinet.analyses.bootstrap.schema import Bootstrap, BootstrapRequest
from spinet.analyses.common.draws import check_draws, count_without_variance
from spinet.analyses.common.snapshot import Snapshot, interval, pairs, upper_triangle
from spinet.core.arrays import Flags, Floats, Integers
from spinet.core.notices import Notice
from spinet.core.operation import Context
from spinet.core.tasks import SplitWork, split_draws
from spinet.networks.centrality import MEASURES, centralities
from spinet.networks.fitted import FittedNetwork


def check(request: BootstrapRequest, context: Context, network: FittedNetwork) -> None:
    network.require_origin("A bootstrap")
    check_draws(context.limits, request.n_resamples, len(network.names))


def run(
    request: BootstrapRequest, context: Context, network: FittedNetwork
) -> SplitWork[Bootstrap]:
    origin = network.require_origin("A bootstrap")
    draw, set_aside = Resampling(origin.rows, origin.settings).draw, origin.rows.lack_variance()
    finish = partial(_summarise, request, network.names, network.model.weights, set_aside)
    return split_draws(draw, request.n_resamples, request.seed, origin.rows.shape, finish)


def _summarise(
    request: BootstrapRequest,
    names: list[str],
    matrix: Floats,
    set_aside: Flags,
    draws: list[Snapshot],
) -> Bootstrap:
    most = request.n_compared
    ends = [[names[j], names[k]] for j, k in pairs(len(names))]
    weights, drawn_weights = upper_triangle(matrix), np.array([draw.edges for draw in draws])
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
    observed = centralities(matrix)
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
    return Bootstrap.model_validate(request.model_dump() | fields | {"n_without_variance": n_lost})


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
