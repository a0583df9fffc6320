"""What a classifier keeps of its verdicts on the training rows: curves, and doubtful labels."""

from dataclasses import dataclass

import numpy as np

from spinet.classifiers.quality import as_shown
from spinet.core.arrays import Flags, Floats, Integers
from spinet.maths.multilabel.deciding import Sweep
from spinet.maths.multilabel.doubts import most_doubtful
from spinet.maths.multilabel.model import Model
from spinet.maths.multilabel.training import Judgement

MOST_SUSPECTS = 1000

_CURVE_POINTS = 50


@dataclass(frozen=True, eq=False)
class Review:
    n_rows: int  # that were checked for suspects
    curves: list[Floats]  # of all labels, then of each: rows of threshold, precision and recall
    lines: Integers  # this and the rest are by suspect, the most doubtful first
    labels: Integers
    given: Flags
    probabilities: Floats

    @staticmethod
    def of(model: Model, judgement: Judgement, labels: Flags, lines: Integers) -> "Review":
        scores, truth = judgement.for_quality.scores, labels[judgement.for_quality.rows]
        pairs = [(scores, truth), *zip(scores.T, truth.T, strict=True)]
        curves = [_curve(model, Sweep.of(*pair)) for pair in pairs]

        rows, scores, predicted = judgement.for_suspects
        truth = labels[rows]
        chances = model.calibrate(scores) if model.calibrate else _shares_right(scores, truth)
        doubtful, worst = most_doubtful(truth, chances, predicted)
        at = doubtful[:MOST_SUSPECTS], worst[:MOST_SUSPECTS]
        return Review(len(rows), curves, lines[rows[at[0]]], at[1], truth[at], chances[at])

    def without_suspects(self) -> "Review":
        lists = self.lines[:0], self.labels[:0], self.given[:0], self.probabilities[:0]
        return Review(0, self.curves, *lists)


def _shares_right(scores: Floats, truth: Flags) -> Floats:
    from sklearn.isotonic import IsotonicRegression

    shares: Floats = IsotonicRegression().fit_transform(scores.ravel(), truth.ravel().astype(float))
    return shares.reshape(scores.shape)


def _curve(model: Model, sweep: Sweep) -> Floats:
    """Take points at even steps of recall. A label that no row has gets none."""
    n_true = sweep.n_right[-1]
    steps = np.linspace(1, n_true, _CURVE_POINTS if n_true else 0)
    at = np.unique(sweep.n_right.searchsorted(steps))
    right = sweep.n_right[at]
    thresholds = as_shown(model, sweep.thresholds[at])
    return np.column_stack([thresholds, right / sweep.n_predicted[at], right / max(n_true, 1)])
