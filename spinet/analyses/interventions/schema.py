"""The request for simulated interventions, and its result."""

from typing import Literal

from pydantic import BaseModel, Field

from spinet.core.errors import in_words
from spinet.core.schema import Concluding, Seeded, WithNotices, example

Direction = Literal["alleviate", "aggravate"]


class InterventionRequest(Seeded):
    model_config = example(direction="alleviate", shift_sd=2)

    direction: Direction = Field(description="`alleviate` lowers a threshold.")
    shift_sd: float = Field(2, gt=0, le=100, description="In SDs of the estimated thresholds.")
    target: list[str] | None = Field(
        None, min_length=1, description="The nodes whose sum is watched. By default, all."
    )


class NodeEffect(BaseModel):
    id: str
    mean_sum: float
    effect: float = Field(description="mean_sum minus the baseline.")
    standard_error: float = Field(description="Of the simulation. 0 where the effect is exact.")


class InterventionSummary(WithNotices):
    seed: int
    direction: Direction
    shift_sd: float
    shift: float = Field(description="What was added to each threshold in turn.")
    baseline: float = Field(description="The model's expected sum score.")
    observed_mean: float | None = Field(description="The data's. Null for an imported network.")
    exact: bool
    target: list[str] | None = Field(None, description="The nodes of the sum, if not all.")


class Intervention(InterventionSummary, Concluding):
    model_config = example(
        notices=[],
        seed=1,
        direction="alleviate",
        shift_sd=2,
        shift=-0.42,
        baseline=0.73,
        observed_mean=0.75,
        exact=True,
        nodes=[{"id": "worry", "mean_sum": 0.61, "effect": -0.12, "standard_error": 0}],
    )

    nodes: list[NodeEffect]

    @property
    def watched(self) -> str:
        return "sum score" if self.target is None else f"sum of {in_words(self.target, 4)}"

    def conclude(self) -> str:
        largest = max(self.nodes, key=lambda node: abs(node.effect))
        if not largest.effect:
            return f"No shift of a threshold changes the expected {self.watched}."
        return (
            f"In this model, making {largest.id} {'rarer' if self.shift < 0 else 'commoner'} moves "
            f"the expected {self.watched} most, from {self.baseline:.2f} to {largest.mean_sum:.2f}."
        )
