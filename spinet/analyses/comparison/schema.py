"""The request for a comparison, and its result."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, field_validator

from spinet.analyses.common.measures import NodeGroups, PerMeasure, WithMeasures
from spinet.analyses.common.resampling import WithoutVariance
from spinet.analyses.common.result import NodeResult
from spinet.core.schema import OrNull, Seeded, WithNotices, example
from spinet.data.table.values import tidy
from spinet.maths.graphs.centrality import MEASURES
from spinet.networks.schema import NetworkView
from spinet.plan.where import Condition

Adjustment = Literal["none", "holm", "bh"]

ALPHA = 0.05
UNNAMED = "network A", "network B"


class ComparisonRequest(Seeded):
    model_config = example(seed=1)

    n_permutations: int = Field(
        1000, ge=1, description="The least p-value is 1 over one more than this."
    )
    pair_by: str | None = Field(
        None,
        description="Compares only the people whom this ID column has in both groups. Without it, "
        "all rows are kept, and those of one person are still paired.",
    )
    adjust: Adjustment = Field("none", description="`bh` is Benjamini and Hochberg's correction.")
    edges: list[Annotated[list[str], Field(min_length=2, max_length=2)]] | None = Field(
        None, description="The pairs to test. By default, all."
    )
    nodes: list[str] | None = Field(None, description="The nodes to test. By default, all.")

    @field_validator("pair_by")
    @classmethod
    def _as_files_are_read(cls, name: str | None) -> str | None:
        return name and tidy(name)


class ColumnComparisonRequest(ComparisonRequest):
    model_config = example(by="group", values=["control", "patient"], seed=1)

    by: str = Field(description="The column of the network's dataset that tells the groups apart.")
    values: Annotated[list[Condition], Field(min_length=2, max_length=2)] | None = Field(
        None,
        description="The two groups: each a value, a list of values or a range. It may be left out "
        "if the column has two values.",
    )


class Verdict(BaseModel):
    statistic: float
    p_value: float


class StrengthVerdict(Verdict):
    a: float
    b: float
    difference: float


class EdgeVerdict(BaseModel):
    a: float
    b: float
    difference: float = Field(description="a minus b.")
    p_value: float
    p_adjusted: float = Field(description="Corrected by `adjust`, among the edges listed.")
    source: str
    target: str


class LocalVerdict(BaseModel):
    """A closeness is null where the node is unconnected, and is then not tested."""

    a: OrNull
    b: OrNull
    difference: OrNull = Field(description="a minus b.")
    p_value: OrNull
    p_adjusted: OrNull = Field(description="Corrected by `adjust`, among the nodes listed.")


class NodeVerdicts(PerMeasure[LocalVerdict]):
    id: str


class ComparisonSummary(WithNotices):
    seed: int
    n_permutations: int
    pair_by: str | None = Field(description="The ID column, if some people are in both groups.")
    n_paired: int | None = Field(None, description="The people who are in both groups.")
    cluster: str | None = Field(None, description="The column whose rows were permuted together.")
    n_clusters: int | None = None
    adjust: Adjustment
    n_rows_a: int
    n_rows_b: int
    n_without_variance: WithoutVariance
    structure: Verdict = Field(description="M, the largest difference of an edge.")
    global_strength: StrengthVerdict
    name_a: str = UNNAMED[0]
    name_b: str = UNNAMED[1]


class TestedNetworks(BaseModel):
    a: NetworkView
    b: NetworkView


_LOCAL = {"a": 1.4, "b": 0.9, "difference": 0.5, "p_value": 0.03, "p_adjusted": 0.03}


class Comparison(ComparisonSummary, WithMeasures, NodeResult):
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
    groups: NodeGroups = None
    networks: TestedNetworks | None = Field(
        None, description="Those of the rows that were tested, if they were kept."
    )

    def conclude(self) -> str:
        tests = {"structure": self.structure, "global strength": self.global_strength}
        found = {
            f"{name} (p = {test.p_value:.2g})": test.p_value < ALPHA for name, test in tests.items()
        }
        different = " and ".join(name for name, differs in found.items() if differs)
        alike = " or ".join(name for name, differs in found.items() if not differs)
        both = f"the networks of {self.name_a} and {self.name_b}"
        if self.name_a == UNNAMED[0]:
            both = "the two networks"
        if not different:
            return f"No difference was found between {both} in {alike}."
        rest = f", and no difference was found in {alike}" if alike else ""
        return f"{both[0].upper()}{both[1:]} differ in {different}{rest}."
