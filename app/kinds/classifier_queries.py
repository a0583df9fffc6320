"""A stored classifier's predictions."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, Field, model_validator

from app.kinds.base import Request, example
from app.kinds.classifier_object import TrainedClassifier
from spinet.core.arrays import Floats, Matrix
from spinet.core.limits import Limits
from spinet.core.notices import Notice
from spinet.data.table import Table

_QUICK_CELLS = 2_000_000
_ASK_FOR_CSV = "Ask for CSV with `Accept: text/csv`, which is streamed"


class PredictionRequest(Request):
    model_config = example(rows=[{"tempo": 128, "review": "a driving club beat"}])

    rows: list[list[Any] | dict[str, Any]] | None = Field(
        None, min_length=1, description="Lists in the order of `features`, or objects."
    )
    dataset_id: str | None = Field(None, description="Its columns are matched by name.")
    threshold: float | None = Field(
        None,
        description="Predicts the labels whose probability is above this, or whose score is, "
        "where the classifier gives no probabilities.",
    )
    top_k: int | None = Field(None, ge=1, description="Predicts this many labels, the best first.")

    @model_validator(mode="after")
    def _one_of_each(self) -> Self:
        if (self.rows is None) == (self.dataset_id is None):
            raise ValueError("give either rows or dataset_id")
        if self.threshold is not None and self.top_k is not None:
            raise ValueError("give threshold or top_k, not both")
        return self


class Predictions(BaseModel):
    model_config = example(
        labels=["rock", "dance"],
        scores=[[-0.8, 0.9]],
        probabilities=[[0.06, 0.97]],
        predictions=[["dance"]],
        notices=[],
    )

    labels: list[str]
    scores: list[list[float]]
    probabilities: list[list[float]] | None = Field(
        description="Calibrated. Only the ensembles of the `auto` preset give them."
    )
    predictions: list[list[str]]
    notices: list[Notice]


class _Block(NamedTuple):
    scores: Floats
    probabilities: Floats | None
    chosen: list[list[str]]


class Predictor:
    """Refuses bad rows as it is made, and scores them only as the answer is read."""

    def __init__(
        self, classifier: TrainedClassifier, rows: Table | Floats, request: PredictionRequest
    ) -> None:
        """`rows` is a table, or what `Preparation.plain_numbers` gave."""
        self._labels, self._model, self._request = classifier.labels, classifier.model, request
        self.notices: list[Notice] = []
        self._features: Matrix = rows
        if isinstance(rows, Table):
            pointer = "/rows" if request.dataset_id is None else "/dataset_id"
            self._features, self.notices = classifier.encode(rows, pointer)
        if (request.top_k or 0) > len(self._labels):
            message = f"top_k was cut to {len(self._labels)}, the number of labels."
            self.notices.append(Notice("top-k-capped", message))

    def whole(self, limits: Limits) -> Predictions:
        limits.check_answer(self._features.shape[0], len(self._labels), _ASK_FOR_CSV)
        scores, probabilities, chosen = zip(*self._blocks(), strict=True)
        return Predictions(
            labels=self._labels,
            scores=np.concatenate(scores).tolist(),
            probabilities=np.concatenate(probabilities).tolist() if self._model.calibrate else None,
            predictions=list(chain.from_iterable(chosen)),
            notices=self.notices,
        )

    def each(self) -> Iterator[Predictions]:
        """An answer per row."""
        for scores, probabilities, chosen in self._blocks():
            for at, labels in enumerate(chosen):
                yield Predictions(
                    labels=self._labels,
                    scores=[scores[at].tolist()],
                    probabilities=None if probabilities is None else [probabilities[at].tolist()],
                    predictions=[labels],
                    notices=self.notices,
                )

    def header(self) -> list[str]:
        calibrated = self._labels if self._model.calibrate else []
        return [*self._labels, *(f"P({label})" for label in calibrated), "predictions"]

    def rows(self) -> Iterator[list[object]]:
        for scores, probabilities, chosen in self._blocks():
            numbers = scores if probabilities is None else np.hstack([scores, probabilities])
            for row, labels in zip(numbers, chosen, strict=True):
                yield [*row.tolist(), "|".join(labels)]

    def _blocks(self) -> Iterator[_Block]:
        model, threshold, top_k = self._model, self._request.threshold, self._request.top_k
        for scores in model.score_blocks(self._features):
            probabilities = model.calibrate(scores) if model.calibrate else None
            if top_k is not None:
                chosen = list(np.argsort(-scores, axis=1, kind="stable")[:, :top_k])
            elif threshold is not None:
                passes = (scores if probabilities is None else probabilities) > threshold
                chosen = list(map(np.flatnonzero, passes))
            else:
                chosen = list(map(np.flatnonzero, model.decide(scores)))
            yield _Block(scores, probabilities, [[self._labels[j] for j in js] for js in chosen])


class QuickRow(NamedTuple):
    """One row of plain numbers for a small model, which is not worth a thread."""

    classifier: TrainedClassifier
    request: PredictionRequest
    numbers: Floats

    @staticmethod
    def of(
        classifier: TrainedClassifier, request: PredictionRequest, limits: Limits
    ) -> "QuickRow | None":
        size = classifier.model.scorer.cells_per_row * len(classifier.preparation.encoders)
        if not request.rows or len(request.rows) > 1 or size > _QUICK_CELLS:
            return None
        limits.check_answer(1, len(classifier.labels), _ASK_FOR_CSV)
        numbers = classifier.preparation.plain_numbers(request.rows)
        return None if numbers is None else QuickRow(classifier, request, numbers)


def predict_together(rows: list[QuickRow]) -> list[Predictions]:
    """Rows that ask the same of one model share a pass over it."""
    groups = defaultdict(list)
    for at, (classifier, request, _) in enumerate(rows):
        groups[id(classifier), request.threshold, request.top_k].append(at)
    answers: dict[int, Predictions] = {}
    for places in groups.values():
        classifier, request, _ = rows[places[0]]
        numbers = np.concatenate([rows[at].numbers for at in places])
        answers |= dict(zip(places, Predictor(classifier, numbers, request).each(), strict=True))
    return [answers[at] for at in range(len(rows))]
