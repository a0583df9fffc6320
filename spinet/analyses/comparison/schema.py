"""The request for a comparison, and its result."""

from typing import Annotated

from pydantic import BaseModel, Field, field_validator

from spinet.analyses.common.draws import WithoutVariance
from spinet.analyses.common.measures import PerMeasure
from spinet.analyses.comparison.permuting import Adjustment
from spinet.core.schema import Seeded, WithNotices, example
from spinet.data.table.values import tidy
from spinet.networks.centrality import MEASURES


class ComparisonRequest(Seeded):
    model_config = example(seed=1)

    n_permutations: int = Field(
        1000, ge=1, description="The least p-value is 1 over one more than this."
    )
    pair_by: str | None = Field(None, description="The ID column, if both hold the same people.")
    adjust: Adjustment = Field("none", description="`bh` is Benjamini and Hochberg's correction.")
    edges: list[Annotated[list[str], Field(min_length=2, max_length=2)]] | None = Field(
        None, description="The pairs to test. By default, all."
    )
    nodes: list[str] | None = Field(None, description="The nodes to test. By default, all.")

    @field_validator("pair_by")
    @classmethod
    def _as_files_are_read(cls, name: str | None) -> str | None:
        return name and tidy(name)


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


class ComparisonSummary(WithNotices):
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
        notices=[],
        seed=1,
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
