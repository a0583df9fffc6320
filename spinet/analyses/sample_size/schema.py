"""The request for a study of sample sizes, and its result."""

from typing import Annotated

from pydantic import Field

from spinet.analyses.common.simulation import SCORES_EXAMPLE, Scores
from spinet.core.schema import Seeded, WithNotices, example
from spinet.networks.request import Gamma, Method
from spinet.networks.settings import MIN_ROWS, Rule

_ITS_OWN = Field(None, description="By default, the network's own.")


class SampleSizeRequest(Seeded):
    model_config = example(sample_sizes=[250, 500, 1000], repeats=100)

    sample_sizes: list[Annotated[int, Field(ge=MIN_ROWS)]] = Field(
        min_length=1, description="The numbers of rows to try."
    )
    repeats: int = Field(100, ge=1, description="At each size.")
    gamma: Gamma | None = _ITS_OWN
    rule: Rule | None = _ITS_OWN
    method: Method | None = _ITS_OWN


class ScoresAtSize(Scores):
    n_rows: int


class SampleSizeSummary(WithNotices):
    seed: int
    repeats: int
    gamma: float
    rule: Rule | None
    method: Method


class SampleSizeStudy(SampleSizeSummary):
    model_config = example(
        notices=[],
        seed=1,
        repeats=100,
        gamma=0.25,
        rule="and",
        method="elasso",
        sizes=[{"n_rows": 500} | SCORES_EXAMPLE],
    )

    sizes: list[ScoresAtSize]
