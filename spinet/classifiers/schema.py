"""What a user is told about a trained classifier."""

from typing import Any

from pydantic import BaseModel, Field

from spinet.classifiers.quality import Quality
from spinet.core.errors import counted
from spinet.core.schema import Concluding, WithNotices
from spinet.maths.multilabel.settings import TITLES, Method


class Member(BaseModel):
    labels: list[str]
    coefficient: float


class ClassifierOverview(WithNotices):
    method: Method
    n_rows: int
    labels: list[str]
    settings: dict[str, Any]


class ClassifierView(ClassifierOverview, Concluding):
    label_columns: list[str] = Field(description="Where the labels were in the dataset.")
    tag_separator: str | None = Field(description="If they were one column of tags.")
    recode: dict[str, dict[str, Any]] = Field(
        {}, exclude_if=lambda rules: not rules, description="The rules that coded the labels."
    )
    features: list[str]
    training_fields: dict[str, Any] = Field(
        {},
        exclude_if=lambda given: not given,
        description="The request's `cluster`, `time` and `missing_values`, where it gave them.",
    )
    members: list[Member] = Field(description="Empty for the methods that are no ensembles.")
    quality: Quality | None = Field(None, description="Null if no rows were left out to judge it.")

    def conclude(self) -> str:
        labels = counted(len(self.labels), "label")
        size = f"This {TITLES[self.method]} classifier learnt {labels} from {self.n_rows:,} rows"
        if not self.quality:
            return f"{size}."
        micro, macro = (self.quality.metrics[name] or 0 for name in ("micro_f1", "macro_f1"))
        return (
            f"{size}, and on rows left out of its fit, micro F1 is {micro:.2f} and macro F1 "
            f"{macro:.2f}, where 1 is perfect."
        )
