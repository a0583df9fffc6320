"""How well centralities survive the dropping of rows."""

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
from app.kinds.base import Context, JobKind, NewObject, ObjectType, Seeded, SplitWork, example
from app.kinds.network_object import NamedModel
from spinet.core.arrays import Flags, Floats
from spinet.core.notices import Notice
from spinet.networks.centrality import MEASURES
from spinet.networks.ising.analyses.snapshot import Snapshot, interval
from spinet.networks.ising.analyses.stability import (
    DROPS,
    CaseDropping,
    cs_coefficient,
    share_above,
)

_STUDIED = (*MEASURES, "edges")
_FEW_PER_LEVEL = 20  # with fewer, one subsample is over 5% of them


class StabilityRequest(Seeded):
    model_config = example(n_resamples=1000, seed=1)

    n_resamples: int = Field(1000, ge=len(DROPS), description="In all, over the ten levels.")


class StabilityParameters(StabilityRequest, OfNetwork):
    pass


class Coefficients(PerMeasure[float]):
    edges: float


class Correlations(BaseModel):
    mean: float
    lower: float
    upper: float
    share_above: float = Field(description="The share of subsamples that correlate above .7.")


class Level(PerMeasure[Correlations]):
    edges: Correlations
    drop: float
    n_rows: int
    n_resamples: int


class StabilitySummary(Analysis):
    n_resamples: int
    n_without_variance: WithoutVariance
    cs: Coefficients


class Stability(StabilitySummary):
    model_config = example(
        **analysis_example(network_id="8c41d0f29ab7e365", n_resamples=1000, n_without_variance=0),
        cs=dict.fromkeys(_STUDIED, 0.5167),
        levels=[
            {"drop": 0.05, "n_rows": 760, "n_resamples": 100}
            | {m: {"mean": 0.98, "lower": 0.95, "upper": 1, "share_above": 1} for m in _STUDIED}
        ],
    )

    levels: list[Level]


STABILITY = ObjectType("stability", "stabilities", Stability, StabilitySummary)


def _check(request: StabilityParameters, context: Context) -> StabilityParameters:
    context.inputs["network_id"].require_origin("A stability study")
    check_draws(context.limits, request.n_resamples)
    return request.with_seed()


def _run(request: StabilityParameters, context: Context) -> SplitWork[Any]:
    network: NamedModel = context.inputs["network_id"]
    origin = network.require_origin("A stability study")
    full = Snapshot.of_weights(network.model.weights, origin.rows.lack_variance())
    study = CaseDropping(origin.rows, origin.settings, full)
    finish = partial(_product, request, network.names, study)
    return split_draws(study.draw, request.n_resamples, request.seed, origin.rows.shape, finish)


def _product(
    request: StabilityParameters,
    names: list[str],
    study: CaseDropping,
    draws: list[tuple[Floats, Flags]],
) -> NewObject:
    correlations, set_aside = zip(*draws, strict=True)
    by_level = [np.array(correlations[level :: len(DROPS)]).T for level in range(len(DROPS))]
    levels = [
        {"drop": DROPS[level], "n_rows": study.n_kept(level), "n_resamples": own.shape[1]}
        | dict(zip(_STUDIED, map(_describe, own), strict=True))
        for level, own in enumerate(by_level)
    ]
    cs = {name: cs_coefficient([own[at] for own in by_level]) for at, name in enumerate(_STUDIED)}
    n_lost, notices = count_without_variance(names, study.full.set_aside, set_aside, "subsamples")
    if len(draws) < _FEW_PER_LEVEL * len(DROPS):
        message = (
            f"With {len(draws) // len(DROPS)} subsamples per level the coefficients are rough. "
            "Publish from an n_resamples of 1000."
        )
        notices.append(Notice("few-draws", message))
    fields = {"cs": cs, "levels": levels, "n_without_variance": n_lost, "notices": notices}
    return STABILITY.product(request.model_dump() | fields)


def _describe(correlations: Floats) -> Correlations:
    lower, upper = interval(correlations)
    return Correlations(
        mean=correlations.mean(), lower=lower, upper=upper, share_above=share_above(correlations)
    )


STABILITY_JOB = JobKind(STABILITY, StabilityParameters, OfNetwork.needs, _check, _run)
