"""The request for a study of sample sizes, and its result."""

from typing import Annotated, NamedTuple

from pydantic import Field

from spinet.analyses.common.simulation import SCORES_EXAMPLE, Scores
from spinet.core.schema import Concluding, Seeded, WithNotices, example
from spinet.networks.request import Gamma, Method
from spinet.networks.settings import MIN_ROWS, Rule

_ITS_OWN = Field(None, description="By default, the network's own.")


class Target(NamedTuple):
    recall: float
    power: float


_USUAL = Target(0.6, 0.8)


class SampleSizeRequest(Seeded):
    model_config = example(sample_sizes=[250, 500, 1000], repeats=100)

    sample_sizes: list[Annotated[int, Field(ge=MIN_ROWS)]] | None = Field(
        None, min_length=1, description="The numbers of rows to try. By default, it searches."
    )
    target_recall: float | None = Field(
        None,
        gt=0,
        le=1,
        description=f"The share of the edges to find: {_USUAL.recall} if needed and left out.",
    )
    power: float | None = Field(
        None, gt=0, le=1, description=f"The share of samples that must. Likewise {_USUAL.power}."
    )
    repeats: int = Field(100, ge=1, description="At each size.")
    gamma: Gamma | None = _ITS_OWN
    rule: Rule | None = _ITS_OWN
    method: Method | None = _ITS_OWN

    @property
    def target(self) -> Target | None:
        if self.sample_sizes and not (self.target_recall or self.power):
            return None
        return Target(self.target_recall or _USUAL.recall, self.power or _USUAL.power)


class ScoresAtSize(Scores):
    n_rows: int
    power: float | None = Field(None, description="The share of samples that reach the target.")


class SampleSizeSummary(WithNotices):
    seed: int
    repeats: int
    gamma: float
    rule: Rule | None
    method: Method
    target_recall: float | None = None
    power: float | None = None
    n_required: int | None = Field(
        None, description="The least of the sizes that has that power. Null if none has."
    )


class SampleSizeStudy(SampleSizeSummary, Concluding):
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

    def conclude(self) -> str:
        largest = max(self.sizes, key=lambda size: size.n_rows)
        if self.target_recall is None:
            return (
                f"With {largest.n_rows:,} rows, {largest.recall or 0:.0%} of the edges are found "
                "on average."
            )
        aim = f"find {self.target_recall:.0%} of the edges in {self.power:.0%} of samples"
        if self.n_required is None:
            return f"Even {largest.n_rows:,} rows are too few to {aim}."
        return f"Of the sizes that were tried, it takes {self.n_required:,} rows to {aim}."
