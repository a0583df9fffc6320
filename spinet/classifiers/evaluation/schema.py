"""The result of an evaluation."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field

from spinet.classifiers.fitted import FittedClassifier
from spinet.core.errors import counted
from spinet.core.schema import Concluding, WithNotices
from spinet.maths.multilabel.metrics import Metric
from spinet.maths.multilabel.settings import TITLES, Method, Preset


class Figure(BaseModel):
    mean: float | None = Field(description="Over the folds. Null if no row has a ranking.")
    sd: float | None = Field(description="Over the folds. Null if there is only one.")


class Difference(BaseModel):
    mean: float = Field(description="The last classifier's figure, minus the first's.")
    lower: float = Field(description="Of its 95% interval, from resamples of the same rows.")
    upper: float


class LabelResult(BaseModel):
    label: str
    precision: float | None = Field(description="Null if the label was never predicted.")
    recall: float | None = Field(description="Null if no row has the label.")
    support: int = Field(description="The rows that have the label.")


class MethodResult(BaseModel):
    method: Method
    preset: Preset | None
    settings: dict[str, Any] = Field(description="The commonest value of each, over the folds.")
    fold_settings: list[dict[str, Any]]
    metrics: dict[Metric, Figure]
    ranks: dict[Metric, float | None] = Field(description="1 is the best. Ties share their mean.")
    mean_rank: float
    per_label: list[LabelResult]

    @property
    def name(self) -> str:
        return self.method + (":paper" if self.preset == "paper" else "")

    @property
    def title(self) -> str:
        return TITLES[self.method] + (" as in the paper" if self.preset == "paper" else "")


class EvaluationOverview(WithNotices):
    n_rows: int
    n_rows_unranked: int = Field(description="With no label or all, so not in ranking metrics.")
    folds: int | None = None
    repeats: int | None = None
    seed: int | None = None


class EvaluationView(EvaluationOverview, Concluding):
    labels: list[str]
    best: int = Field(description="The position in `results` of the lowest `mean_rank`.")
    results: list[MethodResult]
    differences: dict[Metric, Difference] | None = Field(
        None, description="If several stored classifiers were scored."
    )

    @property
    def names(self) -> list[str]:
        return self._told_apart([result.name for result in self.results])

    @property
    def titles(self) -> list[str]:
        return self._told_apart([result.title for result in self.results])

    def _told_apart(self, names: list[str]) -> list[str]:
        """Stored classifiers are often of one method, so they are numbered."""
        if self.differences is None:
            return names
        return [f"{at}: {name}" for at, name in enumerate(names, start=1)]

    def conclude(self) -> str:
        best = self.results[self.best]
        size = f"On {self.n_rows:,} rows and {counted(len(self.labels), 'label')}"
        if self.differences:
            first, last = (self.results[at].metrics["micro_f1"].mean for at in (0, -1))
            gain = self.differences["micro_f1"]
            return (
                f"{size}, micro F1 is {first:.2f} for the first classifier and {last:.2f} for the "
                f"last, a change of {gain.mean:+.3f} (95% interval {gain.lower:+.3f} to "
                f"{gain.upper:+.3f})."
            )
        wins = f" ranks best of {len(self.results)} methods, and" if len(self.results) > 1 else ""
        micro = best.metrics["micro_f1"].mean or 0
        return f"{size}, {best.title}{wins} has a micro F1 of {micro:.2f}, where 1 is perfect."


@dataclass(frozen=True)
class Evaluated:
    view: EvaluationView
    winner: FittedClassifier | None = None  # with `train_best`
