"""How many rows it takes to recover a given network."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from app.kinds.analyses.common import (
    Analysis,
    OfNetwork,
    analysis_example,
    split_draws,
)
from app.kinds.analyses.recovery import SCORES_EXAMPLE, Scores, check_simulation
from app.kinds.base import Context, JobKind, NewObject, ObjectType, Seeded, SplitWork, example
from app.kinds.network import Gamma
from app.kinds.network_object import NamedModel
from spinet.core.errors import InvalidInputError
from spinet.core.notices import Notice
from spinet.networks.ising.analyses.recovery import RecoveryCounts, SampleSizes, pool
from spinet.networks.ising.elasso import Rule
from spinet.networks.ising.estimation import MIN_ROWS, FitSettings, Method

_ITS_OWN = Field(None, description="By default, the network's own.")


class SampleSizeRequest(Seeded):
    model_config = example(sample_sizes=[250, 500, 1000], repeats=100)

    sample_sizes: list[Annotated[int, Field(ge=MIN_ROWS)]] = Field(min_length=1)
    repeats: int = Field(100, ge=1, description="At each size.")
    gamma: Gamma | None = _ITS_OWN
    rule: Rule | None = _ITS_OWN
    method: Method | None = _ITS_OWN


class SampleSizeParameters(SampleSizeRequest, OfNetwork):
    pass


class ScoresAtSize(Scores):
    n_rows: int


class SampleSizeSummary(Analysis):
    repeats: int
    gamma: float
    rule: Rule
    method: Method


class SampleSizeStudy(SampleSizeSummary):
    model_config = example(
        **analysis_example(network_id="8c41d0f29ab7e365", repeats=100),
        gamma=0.25,
        rule="and",
        method="elasso",
        sizes=[{"n_rows": 500} | SCORES_EXAMPLE],
    )

    sizes: list[ScoresAtSize]


SAMPLE_SIZE_STUDY = ObjectType(
    "sample_size_study", "sample-size-studies", SampleSizeStudy, SampleSizeSummary
)


def _check(request: SampleSizeParameters, context: Context) -> SampleSizeParameters:
    sizes, p = request.sample_sizes, len(context.inputs["network_id"].names)
    if p < 2:
        raise InvalidInputError("One node has no edges to recover. Use at least 2 nodes.")
    check_simulation(context.limits, max(sizes), p, len(sizes) * request.repeats)
    return request.with_seed()


def _run(request: SampleSizeParameters, context: Context) -> SplitWork[Any]:
    network: NamedModel = context.inputs["network_id"]
    own, sizes = network.origin.settings if network.origin else FitSettings(), request.sample_sizes
    asked = request.model_dump(include={"gamma", "rule", "method"}, exclude_none=True)
    study = SampleSizes(network.model, sizes, replace(own, min_sum=None, **asked))
    notices = study.settings.notices()
    if own.min_sum:
        message = "The rows were simulated from the whole population, so min_sum was not applied."
        notices.append(Notice("min-sum-ignored", message))
    finish, shape = partial(_product, request, study, notices), (max(sizes), network.model.size)
    return split_draws(study.draw, len(sizes) * request.repeats, request.seed, shape, finish)


def _product(
    request: SampleSizeParameters,
    study: SampleSizes,
    notices: list[Notice],
    draws: list[RecoveryCounts],
) -> NewObject:
    sizes = [
        {"n_rows": n} | pool(draws[at :: len(study.sizes)]) for at, n in enumerate(study.sizes)
    ]
    fields = vars(study.settings) | {"sizes": sizes, "notices": notices}
    return SAMPLE_SIZE_STUDY.product(request.model_dump() | fields)


SAMPLE_SIZE_JOB = JobKind(SAMPLE_SIZE_STUDY, SampleSizeParameters, OfNetwork.needs, _check, _run)
