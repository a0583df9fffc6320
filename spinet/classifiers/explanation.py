"""Why a row got a label: take each word or value away in turn, and see how far its score falls."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel, Field
from scipy import sparse

from spinet.classifiers.fitted import TrainedClassifier
from spinet.data.features.kind import Encoder
from spinet.data.features.number import Number
from spinet.data.features.text import Text, word_pattern
from spinet.data.features.words import Words
from spinet.data.table import Column, Value
from spinet.data.table.values import as_text, fold

_MOST_WORDS = 300  # of one text: its first distinct ones
_FEATURES_SHOWN, _ROWS_SHOWN = 10, 3
_NEGLIGIBLE = 1e-4


class Reason(BaseModel):
    name: str = Field(description="A word, or else the column.")
    column: str
    weight: float = Field(description="What the label's log-odds, or score, would lose without it.")


class SimilarRow(BaseModel):
    line: int = Field(description="In the training file.")
    similarity: float = Field(description="A cosine.")


class Explanation(BaseModel):
    features: list[Reason]
    similar: list[SimilarRow] = Field(description="Among the training rows with the label.")


class _Change(NamedTuple):
    name: str
    column: int
    value: Value | None


def explain(
    classifier: TrainedClassifier, row: Sequence[Value | None], labels: Sequence[str]
) -> dict[str, Explanation]:
    """`row` is in the order of the features."""
    if not labels:
        return {}
    preparation, names = classifier.preparation, classifier.preparation.names
    changes = [
        change
        for at, (encoder, value) in enumerate(zip(preparation.encoders, row, strict=True))
        for change in _removals(encoder, at, value)
    ]
    features = preparation.encode(_variants(names, row, changes))
    levels = classifier.model.evidence(features)
    losses = levels[0] - levels[1:]
    similar = _similar_rows(classifier, features[:1], labels)

    explanations = {}
    for label in labels:
        j = classifier.labels.index(label)
        largest = np.argsort(-losses[:, j], kind="stable")[:_FEATURES_SHOWN]
        reasons = [
            Reason(name=changes[at].name, column=names[changes[at].column], weight=losses[at, j])
            for at in largest[losses[largest, j] > _NEGLIGIBLE]
        ]
        explanations[label] = Explanation(features=reasons, similar=similar.get(label, []))
    return explanations


def _similar_rows(
    classifier: TrainedClassifier, row: sparse.csr_array, labels: Sequence[str]
) -> dict[str, list[SimilarRow]]:
    if (examples := classifier.examples) is None:
        return {}
    cosines, similar = examples.cosines(row), {}
    for label in labels:
        nearest = examples.nearest(cosines, classifier.labels.index(label), _ROWS_SHOWN)
        similar[label] = [SimilarRow(line=line, similarity=cosine) for line, cosine in nearest]
    return similar


def _removals(encoder: Encoder, column: int, value: Value | None) -> Iterator[_Change]:
    if value is None or (isinstance(encoder, Number) and value == encoder.fill):
        return
    if not isinstance(encoder, Text | Words):
        yield _Change(encoder.name, column, None)
        return
    text = fold(as_text(value))
    for word in islice(dict.fromkeys(word_pattern().findall(text)), _MOST_WORDS):
        yield _Change(word, column, _without(text, word))


def _without(text: str, word: str) -> str:
    return word_pattern().sub(lambda found: "" if found[0] == word else found[0], text)


def _variants(
    names: list[str], row: Sequence[Value | None], changes: list[_Change]
) -> list[Column]:
    """The row itself, and then the row with each change."""
    changed: list[dict[int, Value | None]] = [{0: value} for value in row]
    for at, change in enumerate(changes, start=1):
        changed[change.column][at] = change.value
    columns = []
    for name, values in zip(names, changed, strict=True):
        levels = list(dict.fromkeys(value for value in values.values() if value is not None))
        cells = np.full(1 + len(changes), np.nan if values[0] is None else 0.0)
        cells[list(values)] = [
            np.nan if value is None else levels.index(value) for value in values.values()
        ]
        columns.append(Column.from_cells(name, cells, levels))
    return columns
