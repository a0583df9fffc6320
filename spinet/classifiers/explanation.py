"""Why a row got a label: take each word or value away in turn, and see how far its score falls."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, Field
from scipy import sparse

from spinet.classifiers.fitted import TrainedClassifier
from spinet.data.features.kind import Encoder
from spinet.data.features.number import Number
from spinet.data.features.omissions import Omissions
from spinet.data.features.preparation import Preparation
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


def explain(
    classifier: TrainedClassifier, row: Sequence[Value | None], labels: Sequence[str]
) -> dict[str, Explanation]:
    """`row` is in the order of the features."""
    if not labels:
        return {}
    features, omitted = _variants(classifier.preparation, row)
    levels = classifier.model.evidence(features)
    losses = levels[0] - levels[1:]
    similar = _similar_rows(classifier, features[:1], labels)

    explanations = {}
    for label in labels:
        j = classifier.labels.index(label)
        largest = np.argsort(-losses[:, j], kind="stable")[:_FEATURES_SHOWN]
        reasons = [
            Reason(name=omitted[at][0], column=omitted[at][1], weight=losses[at, j])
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


def _variants(
    preparation: Preparation, row: Sequence[Value | None]
) -> tuple[sparse.csr_array, list[tuple[str, str]]]:
    """Encode the row, and then the row with each omission. Name those, with their columns."""
    omitted: list[tuple[str, str]] = []
    encoded = []
    for encoder, value in zip(preparation.encoders, row, strict=True):
        names, variants = _without_each_part(encoder, value)
        encoded.append((1 + len(omitted), len(names), variants))
        omitted += [(name, encoder.name) for name in names]
    parts: list[Column | sparse.csc_array] = []
    for first, n_own, variants in encoded:
        chosen = np.zeros(1 + len(omitted), int)
        chosen[first : first + n_own] = 1 + np.arange(n_own)
        if isinstance(variants, Column):
            parts.append(Column.from_cells(variants.name, variants.dense()[chosen]))
        else:
            parts.append(sparse.csc_array(sparse.csr_array(variants)[chosen]))
    return preparation.join(parts).features, omitted


def _without_each_part(
    encoder: Encoder, value: Value | None
) -> tuple[list[str], Column | sparse.sparray]:
    """Name what a cell could lose. Encode the cell, and then the cell without each of those."""
    if value is not None and isinstance(encoder, Text | Words):
        omissions = Omissions.of(fold(as_text(value)), word_pattern(), _MOST_WORDS)
        return omissions.words, encoder.encode_omissions(omissions)
    is_neutral = value is None or (isinstance(encoder, Number) and value == encoder.fill)
    cells = np.array([np.nan if value is None else 0.0, np.nan])
    column = Column.from_cells(encoder.name, cells, [] if value is None else [value])
    return [] if is_neutral else [encoder.name], encoder.encode(column)
