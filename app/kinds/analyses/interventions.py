"""What a shift of each node's threshold would do to the sum score."""

from functools import partial
from typing import Any, Literal

from pydantic import BaseModel, Field

from app.kinds.analyses.common import (
    Analysis,
    OfNetwork,
    analysis_example,
    split_draws,
)
from app.kinds.base import Context, JobKind, NewObject, ObjectType, Seeded, SplitWork, example
from app.kinds.network_object import NamedModel
from spinet.core.arrays import Array
from spinet.core.errors import InvalidInputError
from spinet.core.notices import Notice
from spinet.networks.centrality import varies
from spinet.networks.ising.analyses.interventions import CHAINS, Shifting
from spinet.networks.ising.inference import is_small

Direction = Literal["alleviate", "aggravate"]

_NOTABLE_GAP = 0.1  # between the model's mean and the observed one, as a share of the latter


class InterventionRequest(Seeded):
    model_config = example(direction="alleviate", shift_sd=2)

    direction: Direction = Field(description="`alleviate` lowers a threshold.")
    shift_sd: float = Field(2, gt=0, le=100, description="In SDs of all thresholds.")


class InterventionParameters(InterventionRequest, OfNetwork):
    pass


class NodeEffect(BaseModel):
    id: str
    mean_sum: float
    effect: float = Field(description="mean_sum minus the baseline.")
    standard_error: float = Field(description="Of the simulation. 0 where the effect is exact.")


class InterventionSummary(Analysis):
    direction: Direction
    shift_sd: float
    shift: float = Field(description="What was added to each threshold in turn.")
    baseline: float = Field(description="The model's expected sum score.")
    observed_mean: float | None = Field(description="The data's. Null for an imported network.")
    exact: bool


class Intervention(InterventionSummary):
    model_config = example(
        **analysis_example(network_id="8c41d0f29ab7e365", direction="alleviate", shift_sd=2),
        shift=-0.42,
        baseline=0.73,
        observed_mean=0.75,
        exact=True,
        nodes=[{"id": "worry", "mean_sum": 0.61, "effect": -0.12, "standard_error": 0}],
    )

    nodes: list[NodeEffect]


INTERVENTION = ObjectType("intervention", "interventions", Intervention, InterventionSummary)


def _check(request: InterventionParameters, context: Context) -> InterventionParameters:
    if len(context.inputs["network_id"].names) < 2:
        raise InvalidInputError("One threshold has no SD to shift by. Use at least 2 nodes.")
    return request.with_seed()


def _run(request: InterventionParameters, context: Context) -> SplitWork[Any]:
    network: NamedModel = context.inputs["network_id"]
    model, sign = network.model, 1 if request.direction == "aggravate" else -1
    shift = sign * request.shift_sd * float(model.thresholds.std(ddof=1))
    study = Shifting(model, model.components(), shift, request.seed or 0)
    finish = partial(_product, request, network, study)
    return split_draws(study.draw, study.n_draws, request.seed, (CHAINS, model.size), finish)


def _product(
    request: InterventionParameters, network: NamedModel, study: Shifting, draws: list[Array]
) -> NewObject:
    baseline, effects, errors = study.effects(draws)
    observed = float(network.origin.rows.sums().mean()) if network.origin else None
    notices = []
    if not varies(network.model.thresholds):
        notices.append(Notice("no-shift", "All thresholds are equal, so their SD shifts nothing."))
    if observed and abs(baseline - observed) > _NOTABLE_GAP * observed:
        message = (
            f"The model expects a sum score of {baseline:.2f}, and the data has {observed:.2f}. "
            "Shrinkage of the weights does this, and so does a selected sample. Read the effects "
            "against the model's baseline."
        )
        notices.append(Notice("baseline-differs", message))
    fields = {
        "shift": study.shift,
        "baseline": baseline,
        "observed_mean": observed,
        "exact": all(map(is_small, study.components)),
        "nodes": [
            NodeEffect(id=name, mean_sum=baseline + effect, effect=effect, standard_error=error)
            for name, effect, error in zip(network.names, effects, errors, strict=True)
        ],
        "notices": notices,
    }
    return INTERVENTION.product(request.model_dump() | fields)


INTERVENTION_JOB = JobKind(INTERVENTION, InterventionParameters, OfNetwork.needs, _check, _run)
