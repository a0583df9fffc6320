"""A stored classifier."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field
from scipy import sparse

from app.kinds.base import ObjectType, Stored, example
from spinet.core.archive import Archive
from spinet.core.notices import Notice
from spinet.data.prepare.encoders import Number, OneHot, Words
from spinet.data.prepare.features import Preparation
from spinet.data.prepare.labels import LabelSource
from spinet.data.table import Table
from spinet.multilabel.model import Model
from spinet.multilabel.parts import FORMER_NAMES, MODEL_PARTS
from spinet.multilabel.settings import Method


class Member(BaseModel):
    labels: list[str]
    coefficient: float


class ClassifierSummary(Stored):
    method: Method
    dataset_id: str
    n_rows: int
    labels: list[str]
    settings: dict[str, Any]


class Classifier(ClassifierSummary):
    model_config = example(
        id="51be7a03c8d9f426",
        created_at="2027-01-05T09:30:00Z",
        notices=[],
        method="gkl",
        dataset_id="3f2a9c1e7b5d4068",
        n_rows=400,
        labels=["rock", "dance"],
        settings={"preset": "auto", "k": 2, "n_models": 1, "seed": 1},
        label_columns=["tags"],
        tag_separator="|",
        features=["tempo", "review"],
        members=[{"labels": ["rock", "dance"], "coefficient": 0.93}],
    )

    label_columns: list[str] = Field(description="Where the labels were in the dataset.")
    tag_separator: str | None = Field(description="If they were one column of tags.")
    features: list[str]
    members: list[Member] = Field(description="Empty for the methods that are no ensembles.")


@dataclass(frozen=True)
class TrainedClassifier:
    labels: list[str]
    label_source: LabelSource
    preparation: Preparation
    model: Model
    dataset_id: str
    settings: dict[str, Any]

    def encode(self, table: Table, pointer: str) -> tuple[sparse.csr_array, list[Notice]]:
        """`pointer` is the request's field that the table came from."""
        columns = table.match(self.preparation.names, pointer)
        features = self.preparation.encode(columns)
        return features, table.notices + self.preparation.notices(columns, training=False)


ARCHIVE = Archive(
    TrainedClassifier,
    LabelSource,
    Preparation,
    Number,
    OneHot,
    Words,
    *MODEL_PARTS,
    renamed=FORMER_NAMES,
)

CLASSIFIER = ObjectType("classifier", "classifiers", Classifier, ClassifierSummary, ARCHIVE.load)
