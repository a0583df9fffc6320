"""What a classifier keeps of its verdicts on the training rows: curves, and doubtful labels."""

from dataclasses import dataclass

import numpy as np
from sklearn.isotonic import IsotonicRegression

from spinet.classifiers.quality import as_shown
from spinet.core.arrays import Flags, Floats, Integers
from spinet.maths.multilabel.deciding import Sweep
from spinet.maths.multilabel.held_out import Verdicts
from spinet.maths.multilabel.model import Model

MOST_SUSPECTS = 1000

_CURVE_POINTS = 50


@dataclass(frozen=True, eq=False)
class Review:
    n_rows: int
    curves: list[Floats]  # of all labels, then of each: rows of threshold, precision and recall
    lines: Integers  # this and the rest are by suspect, the most doubtful first
    labels: Integers
    given: Flags
    probabilities: Floats

    @staticmethod
    def of(model: Model, verdicts: Verdicts, labels: Flags, lines: Integers) -> "Review":
        scores, truth = verdicts.scores, labels[verdicts.rows]
        pairs = [(scores, truth), *zip(scores.T, truth.T, strict=True)]
        chances = model.calibrate(scores) if model.calibrate else _shares_right(scores, truth)
        at = _most_doubtful(np.abs(truth - chances), np.where(truth, -scores, scores))
        curves = [_curve(model, Sweep.of(*pair)) for pair in pairs]
        return Review(
            len(truth), curves, lines[verdicts.rows[at[0]]], at[1], truth[at], chances[at]
        )


def _most_doubtful(doubts: Floats, for_ties: Floats) -> tuple[Integers, Integers]:
    """Rows, each with its most doubtful label."""
    worst = np.arange(len(doubts)), np.lexsort((for_ties, doubts))[:, -1]
    rows = np.lexsort((-for_ties[worst], -doubts[worst]))[:MOST_SUSPECTS]
    return rows, worst[1][rows]


def _shares_right(scores: Floats, truth: Flags) -> Floats:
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
