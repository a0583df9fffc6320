"""From a network to its resamples, and from those to the result."""

from functools import partial
from typing import Any

import numpy as np

from spinet.analyses.bootstrap.resampling import Resampling, difference_intervals
from spinet.analyses.bootstrap.schema import Bootstrap, BootstrapRequest
from spinet.analyses.common.draws import check_draws, count_without_variance
from spinet.analyses.common.snapshot import Refitting, Snapshot, interval, pairs
from spinet.core.arrays import Floats, Integers
from spinet.core.notices import Notice
from spinet.core.operation import Context
from spinet.core.tasks import SplitWork, split_draws
from spinet.networks.fitted import FittedNetwork
from spinet.networks.view import groups_of


def check(request: BootstrapRequest, context: Context, network: FittedNetwork) -> None:
    network.require_origin("A bootstrap")
    check_draws(context.limits, request.n_resamples, len(network.names))


def run(
    request: BootstrapRequest, context: Context, network: FittedNetwork
) -> SplitWork[Bootstrap]:
    origin = network.require_origin("A bootstrap")
    study = Resampling(origin.rows, Refitting(origin.settings, network.communities))
    full = Snapshot.of(network.model.weights, origin.rows.lack_variance(), network.communities)
    finish = partial(
        _summarise, request, network.names, groups_of(network.nodes), study.refit.measures, full
    )
    return split_draws(study.draw, request.n_resamples, request.seed, origin.rows.shape, finish)


def _summarise(
    request: BootstrapRequest,
    names: list[str],
    groups: dict[str, str] | None,
    measures: tuple[str, ...],
    full: Snapshot,
    draws: list[Snapshot],
) -> Bootstrap:
    most = request.n_compared
    ends = [[names[j], names[k]] for j, k in pairs(len(names))]
    weights, drawn_weights = full.edges, np.array([draw.edges for draw in draws])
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
    for measure, values, drawn in zip(measures, full.centralities, by_measure, strict=True):
        drawn[:, np.isnan(values)] = np.nan
        for node, value, spread in zip(nodes, values, _intervals(drawn), strict=True):
            node[measure] = {"value": value} | spread
        differences[measure] = _differences(names, values, drawn, _highest(values, most))

    n_lost, notices = count_without_variance(
        names, full.set_aside, [draw.set_aside for draw in draws], "resamples"
    )
    if max(len(names), n_edges) > most:
        message = (
            f"Differences were tested among at most {most} of the strongest edges, and of the most "
            "central nodes, which is the number that was asked for."
        )
        notices.append(Notice("differences-limited", message))
    tests = {"edges": edges, "nodes": nodes, "differences": differences, "groups": groups}
    notes = {"notices": notices, "n_without_variance": n_lost}
    return Bootstrap.model_validate(request.model_dump() | tests | notes)


def _highest(values: Floats, count: int) -> Integers:
    """Of those that have a value."""
    return np.argsort(-values, kind="stable")[: min(count, np.count_nonzero(~np.isnan(values)))]


def _intervals(draws: Floats) -> list[dict[str, float]]:
    counts = np.count_nonzero(~np.isnan(draws), axis=0)
    means = np.nansum(draws, axis=0) / np.where(counts, counts, np.nan)
    figures = np.vstack([means, interval(draws)]).T.tolist()
    return [{"mean": mean, "lower": lower, "upper": upper} for mean, lower, upper in figures]


def _differences(
    names: list[Any], values: Floats, draws: Floats, among: Integers
) -> list[dict[str, Any]]:
    return [
        {"a": names[a], "b": names[b], "difference": values[a] - values[b]}
        | {"lower": lower, "upper": upper, "significant": lower > 0 or upper < 0}
        for a, b, lower, upper in difference_intervals(draws, among)
        if not np.isnan(lower)
    ]
