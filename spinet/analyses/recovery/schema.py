"""The request for one cell of a recovery study, and its result."""

from pydantic import Field

from spinet.analyses.common.simulation import SCORES_EXAMPLE, Scores
from spinet.analyses.recovery.graphs import Family
from spinet.core.schema import Concluding, Seeded, WithNotices, example
from spinet.networks.ising.estimation import Method
from spinet.networks.request import Gamma
from spinet.networks.settings import MIN_ROWS, Rule

_HIGHEST_POWER = 20


class RecoveryRequest(Seeded):
    model_config = example(graph="random", connectivity=0.2, n_nodes=10, n_rows=500, repeats=100)

    graph: Family
    connectivity: float = Field(
        ge=0,
        le=_HIGHEST_POWER,
        description="The probability of an edge, the power of attachment, or the probability of "
        "rewiring.",
    )
    n_nodes: int = Field(ge=2)
    n_rows: int = Field(ge=MIN_ROWS)
    repeats: int = Field(100, ge=1)
    gamma: Gamma = 0.25
    rule: Rule = "and"
    method: Method = "elasso"


class RecoveryStudy(Scores, WithNotices, Concluding):
    model_config = example(
        notices=[],
        seed=1,
        graph="random",
        connectivity=0.2,
        n_nodes=10,
        n_rows=500,
        repeats=100,
        **SCORES_EXAMPLE,
        gamma=0.25,
        rule="and",
        method="elasso",
    )

    graph: Family
    connectivity: float
    n_nodes: int
    n_rows: int
    repeats: int
    gamma: float
    rule: Rule
    method: Method
    seed: int

    def conclude(self) -> str:
        size = f"From {self.n_rows:,} rows of {self.n_nodes} nodes"
        if self.precision is None:
            return f"{size}, no edge was found."
        return (
            f"{size}, {self.recall or 0:.0%} of the true edges were found, and "
            f"{self.precision:.0%} of those found were true."
        )
