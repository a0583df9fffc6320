"""A stored classifier, and its predictions."""

from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel, Field, model_validator

from app.archive import Archive
from app.kinds.base import ObjectType, Request, Stored, example
from app.multilabel.ensemble import Decision, Ensemble, Tally
from app.multilabel.kernel import Kernel
from app.multilabel.members import Members
from app.multilabel.plan import Method
from app.multilabel.views import View
from app.notices import Notice
from app.prepare.encoders import Number, OneHot, Words
from app.prepare.features import Preparation
from app.settings import Limits
from app.table import Table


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
        features=["tempo", "review"],
        members=[{"labels": ["rock", "dance"], "coefficient": 0.93}],
    )

    features: list[str]
    members: list[Member]


class PredictionRequest(Request):
    model_config = example(rows=[{"tempo": 128, "review": "a driving club beat"}])

    rows: list[list[Any] | dict[str, Any]] | None = Field(
        None, min_length=1, description="Lists in the order of `features`, or objects."
    )
    dataset_id: str | None = Field(None, description="Its columns are matched by name.")

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.rows is None) == (self.dataset_id is None):
            raise ValueError("give either rows or dataset_id")
        return self


class Predictions(BaseModel):
    model_config = example(
        labels=["rock", "dance"], scores=[[-0.8, 0.9]], predictions=[["dance"]], notices=[]
    )

    labels: list[str]
    scores: list[list[float]]
    predictions: list[list[str]]
    notices: list[Notice]


@dataclass(frozen=True)
class TrainedClassifier:
    labels: list[str]
    preparation: Preparation
    model: Ensemble


ARCHIVE = Archive(
    *(TrainedClassifier, Preparation, Number, OneHot, Words),
    *(Ensemble, Kernel, View, Members, Tally, Decision),
)

CLASSIFIER = ObjectType("classifier", "classifiers", Classifier, ClassifierSummary, ARCHIVE.load)


def predict(
    classifier: TrainedClassifier, table: Table, pointer: str, limits: Limits
) -> Predictions:
    """`pointer` is the request's field that the table came from."""
    labels, preparation = classifier.labels, classifier.preparation
    limits.check_answer(table.n_rows, len(labels))
    columns = table.match(preparation.names, pointer)
    scores = classifier.model.scores(preparation.encode(columns))
    return Predictions(
        labels=labels,
        scores=scores.tolist(),
        predictions=[
            [labels[j] for j in row.nonzero()[0]] for row in classifier.model.decide(scores)
        ],
        notices=table.notices + preparation.notices(columns, training=False),
    )
