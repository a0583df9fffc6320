"""The request for a stability study, and its result."""

from pydantic import BaseModel, Field

from spinet.analyses.common.draws import WithoutVariance
from spinet.analyses.common.measures import PerMeasure
from spinet.analyses.stability.case_dropping import DROPS
from spinet.core.schema import Seeded, WithNotices, example
from spinet.networks.centrality import MEASURES

STUDIED = (*MEASURES, "edges")


class StabilityRequest(Seeded):
    model_config = example(n_resamples=1000, seed=1)

    n_resamples: int = Field(1000, ge=len(DROPS), description="In all, over the ten levels.")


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


class StabilitySummary(WithNotices):
    seed: int
    n_resamples: int
    n_without_variance: WithoutVariance
    cs: Coefficients


class Stability(StabilitySummary):
    model_config = example(
        notices=[],
        seed=1,
        n_resamples=1000,
        n_without_variance=0,
        cs=dict.fromkeys(STUDIED, 0.5167),
        levels=[
            {"drop": 0.05, "n_rows": 760, "n_resamples": 100}
            | {m: {"mean": 0.98, "lower": 0.95, "upper": 1, "share_above": 1} for m in STUDIED}
        ],
    )

    levels: list[Level]
