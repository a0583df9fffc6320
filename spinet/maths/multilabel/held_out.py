"""What a classifier says of its training rows, each time without having seen the row."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from spinet.compute.threads import Progress
from spinet.core.arrays import Flags, Floats, Integers
from spinet.maths.multilabel.deciding import finished
from spinet.maths.multilabel.model import HeldOut, Model
from spinet.maths.multilabel.settings import MethodSettings

_FOLDS = 5
_ENOUGH_ROWS = 1000  # no further fold is fitted once so many rows have been held out


class Verdicts(NamedTuple):
    rows: Integers
    scores: Floats  # calibrated, where the model's are
    predicted: Flags


def cross_validate(
    fit: Callable[[sparse.csr_array, Flags], Model],
    features: sparse.csr_array,
    labels: Flags,
    rng: np.random.Generator,
    progress: Progress,
) -> HeldOut:
    """Score held-out rows by folds, for a method that gives no such scores as it trains."""
    folds = np.array_split(rng.permutation(len(labels)), min(_FOLDS, len(labels)))
    folds = folds[: 1 + (_ENOUGH_ROWS - 1) // len(folds[0])]
    scores = []
    for rows in folds:
        others = np.delete(np.arange(len(labels)), rows)
        scores.append(fit(features[others], labels[others]).scores(features[rows]))
        progress(len(scores), len(folds))
    return HeldOut(np.concatenate(folds), np.concatenate(scores))


def verdicts(model: Model, held_out: HeldOut, labels: Flags, settings: MethodSettings) -> Verdicts:
    """Decide on the held-out rows. None helps to choose its own calibration or thresholds."""
    (rows, raw), truth = held_out, labels[held_out.rows]
    scores, predicted = np.empty(raw.shape), np.empty(raw.shape, bool)
    folds = np.arange(len(rows)) % _FOLDS
    for fold in np.unique(folds):
        tested = folds == fold
        fold_model = finished(model, raw[~tested], truth[~tested], settings)
        scores[tested] = fold_model.by_label(raw[tested]) if fold_model.by_label else raw[tested]
        predicted[tested] = fold_model.decide(scores[tested])
    return Verdicts(rows, scores, predicted)
