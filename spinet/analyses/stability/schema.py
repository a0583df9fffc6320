"""The request for a stability study, and its result."""

from typing import Annotated

from pydantic import BaseModel, Field

from spinet.analyses.common.draws import WithoutVariance
from spinet.analyses.common.measures import NodeGroups, PerBridgeMeasure, PerMeasure
from spinet.analyses.stability.case_dropping import DROPS
from spinet.core.schema import Concluding, Seeded, WithNotices, example
from spinet.networks.centrality import MEASURES

_STUDIED = (*MEASURES, "edges")
_ENOUGH, _LEAST = 0.5, 0.25  # the advice of Epskamp and others (2018) on a CS coefficient

_IfGrouped = Annotated[float | None, Field(exclude_if=lambda value: value is None)]


class StabilityRequest(Seeded):
    model_config = example(n_resamples=1000, seed=1)

    n_resamples: int = Field(1000, ge=len(DROPS), description="In all, over the ten levels.")


class Coefficients(PerMeasure[float]):
    """Every value is a number, so those of the bridges are left out without groups."""

    edges: float
    bridge_strength: _IfGrouped = None
    bridge_expected_influence: _IfGrouped = None
    bridge_expected_influence_2step: _IfGrouped = None
    bridge_closeness: _IfGrouped = None
    bridge_betweenness: _IfGrouped = None


class Correlations(BaseModel):
    mean: float
    lower: float
    upper: float
    share_above: float = Field(description="The share of subsamples that correlate above .7.")


class Level(PerBridgeMeasure[Correlations], PerMeasure[Correlations]):
    edges: Correlations
    drop: float
    n_rows: int
    n_resamples: int


class StabilitySummary(WithNotices):
    seed: int
    n_resamples: int
    n_without_variance: WithoutVariance
    cs: Coefficients


class Stability(StabilitySummary, Concluding):
    model_config = example(
        notices=[],
        seed=1,
        n_resamples=1000,
        n_without_variance=0,
        cs=dict.fromkeys(_STUDIED, 0.5167),
        levels=[
            {"drop": 0.05, "n_rows": 760, "n_resamples": 100}
            | {m: {"mean": 0.98, "lower": 0.95, "upper": 1, "share_above": 1} for m in _STUDIED}
        ],
    )

    levels: list[Level]
    groups: NodeGroups = None

    def conclude(self) -> str:
        cs = self.cs.strength
        verdict = "too unstable to interpret"
        if cs >= _LEAST:
            verdict = "stable" if cs > _ENOUGH else "only moderately stable"
        return (
            f"The order of the nodes by strength is {verdict}: its CS coefficient is {cs:.2f}, "
            f"and should be above {_ENOUGH}."
        )
