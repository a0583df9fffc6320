"""A stored comparison of two networks."""

from pydantic import BaseModel, Field

from app.kinds.analyses.common import WithoutVariance, analysis_example
from app.kinds.analyses.measures import PerMeasure
from app.kinds.base import ObjectType, Stored, example
from spinet.networks.centrality import MEASURES
from spinet.networks.ising.analyses.comparison import Adjustment


class Verdict(BaseModel):
    statistic: float
    p_value: float


class StrengthVerdict(Verdict):
    a: float
    b: float
    difference: float


class LocalVerdict(BaseModel):
    a: float
    b: float
    difference: float = Field(description="a minus b.")
    p_value: float
    p_adjusted: float = Field(description="Corrected by `adjust`, among the edges or nodes listed.")


class EdgeVerdict(LocalVerdict):
    source: str
    target: str


class NodeVerdicts(PerMeasure[LocalVerdict]):
    id: str


class ComparisonSummary(Stored):
    network_a: str
    network_b: str
    seed: int
    n_permutations: int
    pair_by: str | None
    adjust: Adjustment
    n_rows_a: int
    n_rows_b: int
    n_without_variance: WithoutVariance
    structure: Verdict = Field(description="M, the largest difference of an edge.")
    global_strength: StrengthVerdict


_LOCAL = {"a": 1.4, "b": 0.9, "difference": 0.5, "p_value": 0.03, "p_adjusted": 0.03}


class Comparison(ComparisonSummary):
    model_config = example(
        **analysis_example(network_a="8c41d0f29ab7e365", network_b="27d5f80e3b1c9a46"),
        n_permutations=1000,
        pair_by=None,
        adjust="none",
        n_rows_a=800,
        n_rows_b=750,
        n_without_variance=0,
        structure={"statistic": 0.5, "p_value": 0.03},
        global_strength={"a": 1.4, "b": 0.9, "difference": 0.5, "statistic": 0.5, "p_value": 0.03},
        edges=[{"source": "worry", "target": "tense"} | _LOCAL],
        nodes=[{"id": "worry"} | dict.fromkeys(MEASURES, _LOCAL)],
    )

    edges: list[EdgeVerdict]
    nodes: list[NodeVerdicts]


COMPARISON = ObjectType("comparison", "comparisons", Comparison, ComparisonSummary)
