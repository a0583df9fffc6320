"""From scores of rows that a model has not seen, to its calibration and its thresholds."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from spinet.core.arrays import Flags, Floats, Integers
from spinet.maths.multilabel.calibration import AS_IT_IS, LabelCalibration
from spinet.maths.multilabel.model import Decision, Model
from spinet.maths.multilabel.settings import MethodSettings

_THRESHOLDS = sorted((step / 50 for step in range(-45, 46)), key=abs)  # a tie goes towards 0
_BALANCING_ROUNDS = 8
_LEAST_ROWS = 5  # of a label that gets a threshold of its own


class Sweep(NamedTuple):
    """The predictions at each threshold, in falling order. The first predicts nothing."""

    thresholds: Floats
    n_predicted: Integers
    n_right: Integers

    @staticmethod
    def of(scores: Floats, truth: Flags) -> "Sweep":
        order = np.argsort(-scores, axis=None, kind="stable")
        ranked = scores.ravel()[order]
        ends = np.append(np.flatnonzero(np.diff(ranked)), len(ranked) - 1)
        below = np.append(ranked[1:], np.nextafter(ranked[-1], -np.inf))[ends]
        between = np.minimum((ranked[ends] + below) / 2, np.nextafter(ranked[ends], -np.inf))
        n_right = truth.ravel()[order].cumsum()[ends]
        return Sweep(np.append(ranked[0], between), np.append(0, ends + 1), np.append(0, n_right))

    def best_for_f1(self) -> float:
        scores = self.n_right / np.maximum(self.n_predicted + self.n_right[-1], 1)
        return float(self.thresholds[scores.argmax()])

    def best_for_precision(self, least: float) -> float:
        """The highest of those that find the most."""
        found = np.where(self.n_right >= least * self.n_predicted, self.n_right, 0)
        return float(self.thresholds[found.argmax()])


def finished(model: Model, scores: Floats, truth: Flags, settings: MethodSettings) -> Model:
    """`scores` are the unfinished model's."""
    if settings.has_probabilities:
        calibrate = LabelCalibration.fit_classes if settings.single_label else LabelCalibration.fit
        by_label = calibrate(scores, truth)
        model, scores = replace(model, by_label=by_label, calibrate=AS_IT_IS), by_label(scores)
    return replace(model, decide=_tuned(model.decide, scores, truth, settings))


def _tuned(untuned: Decision, scores: Floats, truth: Flags, settings: MethodSettings) -> Decision:
    if settings.min_precision is not None:
        if untuned.top_only:
            top = np.arange(len(scores)), scores.argmax(axis=1)
            scores, truth = scores[top], truth[top]
        threshold = Sweep.of(scores, truth).best_for_precision(settings.min_precision)
        return replace(untuned, threshold=threshold, always_top=False)
    if untuned.top_only or not (settings.has_probabilities or settings.has_own_goal):
        return untuned
    if settings.objective == "balanced":
        return _balanced(untuned, scores, truth)
    if settings.objective == "hamming":
        candidates = (replace(untuned, threshold=threshold) for threshold in _THRESHOLDS)
        return min(candidates, key=lambda decide: np.count_nonzero(decide(scores) != truth))
    shared = replace(untuned, threshold=Sweep.of(scores, truth).best_for_f1(), always_top=False)
    if settings.objective == "micro_f1":
        return shared
    by_label = np.full(truth.shape[1], shared.threshold)
    for j in np.flatnonzero(truth.sum(axis=0) >= _LEAST_ROWS):
        by_label[j] = Sweep.of(scores[:, j], truth[:, j]).best_for_f1()
    return replace(shared, by_label=by_label)


def _balanced(untuned: Decision, scores: Floats, truth: Flags) -> Decision:
    """Give each label the threshold that maximises the sum of micro F1 and macro F1.

    With calibrated probabilities, one more prediction raises an F1 if its chance is over half of
    that F1. A label's threshold is therefore a mean of half its own F1 and half the micro F1,
    weighted by how much one prediction moves each. That is far steadier than a search per label.
    """
    chances, n_true = (scores + 1) / 2, truth.sum(axis=0)
    # A few rows say little of a label's F1, so their probabilities count as much as their labels.
    hits, thresholds = (truth + chances) / 2, np.full(len(n_true), 0.3)
    for _ in range(_BALANCING_ROUNDS):
        predicted = replace(untuned, by_label=2 * thresholds - 1)(scores)
        right, mentions = np.sum(hits * predicted, axis=0), n_true + predicted.sum(axis=0) + 1
        own, pooled = 1 / (len(n_true) * mentions), 1 / mentions.sum()
        half_f1 = own * right / mentions + pooled * right.sum() / mentions.sum()
        thresholds = (thresholds + half_f1 / (own + pooled)) / 2
    shared = 2 * right.sum() / mentions.sum() - 1
    # Further digits are noise, and depend on the number of threads.
    return replace(
        untuned, threshold=round(shared.item(), 3), by_label=(2 * thresholds - 1).round(3)
    )
