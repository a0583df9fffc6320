"""From an estimated Ising network to one with the same edges that reproduces its data."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from spinet.core.notices import Notice
from spinet.core.operation import Context, Operation
from spinet.core.schema import Seeded, example
from spinet.maths.ising import inference
from spinet.maths.ising.calibration import calibrate, count_sampled_terms
from spinet.maths.ising.imputation import Filled, fill_gaps
from spinet.maths.ising.model import IsingModel, IsingSettings
from spinet.maths.ising.predictability import predictability
from spinet.maths.ising.rows import IsingRows
from spinet.networks.fitted import FittedNetwork
from spinet.networks.schema import Calibration

_LARGEST_GAP = 0.02  # of a prevalence
_LARGEST_SD_GAP = 0.1  # of the sum score's SD, as a share of it
# These speak of the lasso's weights, or of an earlier calibration.
_OUTDATED = frozenset({"not-converged", "calibrated", "calibration-short", "sum-score-differs"})


class CalibrationRequest(Seeded):
    model_config = example(seed=1)


def _check(request: CalibrationRequest, context: Context, network: FittedNetwork) -> None:
    model, _, settings = _inputs(network)
    context.limits.check_work(
        "max_calibrated_terms",
        count_sampled_terms(model, settings.min_sum or 0),
        "One connected part has {} nodes and edges",
        "Use fewer nodes or a higher gamma",
    )


def _run(request: CalibrationRequest, context: Context, network: FittedNetwork) -> FittedNetwork:
    source, rows, settings = _inputs(network)
    seed, min_sum = request.seed or 0, settings.min_sum or 0
    data = fill_gaps(rows, settings)  # by the network's own seed: the same tables
    model = calibrate(source, data, replace(settings, seed=seed), context.threads.progress)
    explained = predictability(rows, data.rows, model.weights, model.thresholds, min_sum)
    nodes = []
    for node, threshold, share in zip(network.nodes, model.thresholds, explained, strict=True):
        fields: dict[str, Any] = {"threshold": threshold, "predictability": share, "lambda": None}
        nodes.append(node.model_validate(node.model_dump(by_alias=True) | fields))
    origin = network.require_origin("Calibration")
    outcome = _outcome(model, data, min_sum, seed)
    return replace(
        network,
        parameters=model,
        graph=network.graph.model_copy(update={"calibration": outcome}),
        nodes=nodes,
        notices=[n for n in network.notices if n.code not in _OUTDATED] + _notices(outcome),
        origin=replace(origin, settings=replace(settings, calibrated=True)),
    )


def _inputs(network: FittedNetwork) -> tuple[IsingModel, IsingRows, IsingSettings]:
    model, origin = network.require_ising("Calibration"), network.require_origin("Calibration")
    assert isinstance(origin.rows, IsingRows)
    assert isinstance(origin.settings, IsingSettings)
    return model, origin.rows, origin.settings


def _outcome(model: IsingModel, data: Filled, min_sum: int, seed: int) -> Calibration:
    """Measure the fit to the data, by exact sums or by new chains from opposite starts."""
    found = inference.summary(model, min_sum, seed)
    chances, sum_sd = found.value
    return Calibration(
        seed=seed,
        exact=found.exact,
        prevalence_gap=np.abs(chances - data.rows.totals() / len(data.rows)).max(),
        sum_sd=sum_sd,
        observed_sum_sd=data.rows.sums().std(),
    )


def _notices(outcome: Calibration) -> list[Notice]:
    gap, sd, observed = outcome.prevalence_gap, outcome.sum_sd, outcome.observed_sum_sd
    bound = math.ceil(1000 * gap) / 1000
    message = (
        "The edges were kept, and their weights and the thresholds were fitted again by maximum "
        f"likelihood, with no lasso penalty. No prevalence is off by over {bound:g}."
    )
    notices = [Notice("calibrated", message)]
    if gap > _LARGEST_GAP:
        message = (
            f"Calibration left a prevalence off by {gap:.2f}, so chances from this network are "
            "rough. Few rows cause this, and so do humps that the sampler cannot cross."
        )
        notices.append(Notice("calibration-short", message, "warning"))
    if abs(sd - observed) > _LARGEST_SD_GAP * observed:
        message = (
            f"The sum score has an SD of {sd:.2f} in this network, and of {observed:.2f} in the "
            "data, so the items are related in ways that these edges miss. A lower gamma keeps "
            "more edges."
        )
        notices.append(Notice("sum-score-differs", message, "warning"))
    return notices


CALIBRATE: Operation[CalibrationRequest, FittedNetwork] = Operation(
    name="calibration",
    called="calibrate",
    collection="networks",
    request=CalibrationRequest,
    inputs={"network": "network"},
    check=_check,
    run=_run,
)
