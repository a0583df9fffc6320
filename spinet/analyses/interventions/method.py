"""From a network to its shifted models, and from those to the result."""

from functools import partial

from spinet.analyses.interventions.schema import Intervention, InterventionRequest, NodeEffect
from spinet.analyses.interventions.shifting import MeanSum, Shifting
from spinet.core.errors import InvalidInputError
from spinet.core.notices import Notice
from spinet.core.operation import Context
from spinet.core.tasks import SplitWork, split_draws
from spinet.networks.centrality import varies
from spinet.networks.fitted import FittedNetwork
from spinet.networks.ising.inference import IN_DOUBT, is_small
from spinet.networks.ising.sampling import LEAST_SWEEPS

_NOTABLE_GAP = 0.1  # between the model's mean and the observed one, as a share of the latter


def check(request: InterventionRequest, context: Context, network: FittedNetwork) -> None:
    if network.require_ising("An intervention").size < 2:
        raise InvalidInputError("One threshold has no SD to shift by. Use at least 2 nodes.")


def run(
    request: InterventionRequest, context: Context, network: FittedNetwork
) -> SplitWork[Intervention]:
    model = network.require_ising("An intervention")
    sign = 1 if request.direction == "aggravate" else -1
    shift = sign * request.shift_sd * float(model.thresholds.std(ddof=1))
    study = Shifting(model, model.components(), shift)
    observed = sum(node.prevalence or 0 for node in network.nodes) if network.origin else None
    finish = partial(_summarise, request, network.names, observed, network.misfit_notices, study)
    return split_draws(study.draw, study.n_draws, request.seed, (LEAST_SWEEPS, model.size), finish)


def _summarise(
    request: InterventionRequest,
    names: list[str],
    observed: float | None,
    misfit: list[Notice],
    study: Shifting,
    draws: list[MeanSum],
) -> Intervention:
    baseline, effects, errors = study.effects(draws)
    notices = []
    if not varies(study.model.thresholds):
        notices.append(Notice("no-shift", "All thresholds are equal, so their SD shifts nothing."))
    if observed and abs(baseline - observed) > _NOTABLE_GAP * observed:
        message = (
            f"The model expects a sum score of {baseline:.2f}, and the data has {observed:.2f}. "
            "Shrinkage of the weights does this, and so does a selected sample. Read the effects "
            "against the model's baseline."
        )
        notices.append(Notice("baseline-differs", message))
    notices += misfit + ([IN_DOUBT] if any(own.is_doubtful for own in draws) else [])
    fields = {
        "shift": study.shift,
        "baseline": baseline,
        "observed_mean": observed,
        "exact": all(map(is_small, study.components)),
        "nodes": [
            NodeEffect(id=name, mean_sum=baseline + effect, effect=effect, standard_error=error)
            for name, effect, error in zip(names, effects, errors, strict=True)
        ],
        "notices": notices,
    }
    return Intervention.model_validate(request.model_dump() | fields)
