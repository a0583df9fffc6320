"""From a network to its shifted models, and from those to the result."""

from functools import partial

import numpy as np

from spinet.analyses.interventions.schema import Intervention, InterventionRequest, NodeEffect
from spinet.analyses.interventions.shifting import MeanSum, Shifting
from spinet.core.errors import InvalidInputError, listing
from spinet.core.notices import Notice
from spinet.core.operation import Context
from spinet.core.tasks import SplitWork, split_draws
from spinet.networks.centrality import varies
from spinet.networks.fitted import FittedNetwork
from spinet.networks.ising.inference import IN_DOUBT
from spinet.networks.ising.sampling import LEAST_SWEEPS

_NOTABLE_GAP = 0.1  # between the model's mean and the observed one, as a share of the latter


def check(request: InterventionRequest, context: Context, network: FittedNetwork) -> None:
    network.require_ising("An intervention")
    network.positions(request.target or [], "/target")
    if np.count_nonzero(~network.set_aside) < 2:
        raise InvalidInputError(
            "One threshold has no SD to shift by. Use at least 2 nodes that vary."
        )


def run(
    request: InterventionRequest, context: Context, network: FittedNetwork
) -> SplitWork[Intervention]:
    model, estimated = network.require_ising("An intervention"), ~network.set_aside
    thresholds, sign = model.thresholds[estimated], 1 if request.direction == "aggravate" else -1
    shift = sign * request.shift_sd * float(thresholds.std(ddof=1))
    counted = np.array([name in (request.target or [name]) for name in network.names])
    steps = context.limits.max_inference_steps
    study = Shifting(model, model.components(), np.where(estimated, shift, 0.0), counted, steps)

    notices = list(network.misfit_notices)
    if not varies(thresholds):
        notices.append(Notice("no-shift", "All thresholds are equal, so their SD shifts nothing."))
    if idle := [name for name, own in zip(network.names, estimated, strict=True) if not own]:
        message = (
            "These nodes vary too little to have a threshold of their own, so they were not "
            f"shifted and do not count in the SD: {listing(idle, 30)}."
        )
        notices.append(Notice("nodes-not-shifted", message))
    prevalences = np.array([node.prevalence or 0 for node in network.nodes])
    observed = None if network.graph.n_rows is None else float(prevalences[counted].sum())
    finish = partial(_summarise, request, network.names, shift, observed, notices, study)
    return split_draws(study.draw, study.n_draws, request.seed, (LEAST_SWEEPS, model.size), finish)


def _summarise(
    request: InterventionRequest,
    names: list[str],
    shift: float,
    observed: float | None,
    of_network: list[Notice],
    study: Shifting,
    draws: list[MeanSum],
) -> Intervention:
    baseline, effects, errors = study.effects(draws)
    notices = []
    if observed and abs(baseline - observed) > _NOTABLE_GAP * observed:
        message = (
            f"The model expects a sum of {baseline:.2f}, and the data has {observed:.2f}. "
            "Shrinkage of the weights does this, and so does a selected sample. Read the effects "
            "against the model's baseline."
        )
        notices.append(Notice("baseline-differs", message))
    notices += of_network + ([IN_DOUBT] if any(own.is_doubtful for own in draws) else [])
    fields = {
        "shift": shift,
        "baseline": baseline,
        "observed_mean": observed,
        "exact": study.is_exact,
        "nodes": [
            NodeEffect(id=name, mean_sum=baseline + effect, effect=effect, standard_error=error)
            for name, effect, error in zip(names, effects, errors, strict=True)
        ],
        "notices": notices,
    }
    return Intervention.model_validate(request.model_dump() | fields)
