"""What a user is told about a trained classifier."""

from typing import Any

from pydantic import BaseModel, Field

from spinet.core.schema import WithNotices
from spinet.multilabel.quality import Quality
from spinet.multilabel.settings import Method


class Member(BaseModel):
    labels: list[str]
    coefficient: float


class ClassifierOverview(WithNotices):
    method: Method
    n_rows: int
    labels: list[str]
    settings: dict[str, Any]


class ClassifierView(ClassifierOverview):
    label_columns: list[str] = Field(description="Where the labels were in the dataset.")
    tag_separator: str | None = Field(description="If they were one column of tags.")
    features: list[str]
    members: list[Member] = Field(description="Empty for the methods that are no ensembles.")
    quality: Quality | None = Field(None, description="Null if the first release trained it.")
