import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from spinet.maths.multilabel.calibration import LabelCalibration
from spinet.maths.multilabel.deciding import Sweep


@given(st.integers(1, 30), st.integers(0, 10**6), st.sampled_from([0.3, 0.7, 1]))
def test_thresholds_are_the_best_of_all_that_can_be_tried(n, seed, least):
    rng = np.random.default_rng(seed)
    scores, truth = rng.integers(-3, 4, n) / 3, rng.random(n) < 0.4
    sweep, tried = Sweep.of(scores, truth), [scores > cut for cut in [-2, *scores]]

    def f1(passes):
        return 2 * np.sum(passes & truth) / max(passes.sum() + truth.sum(), 1)

    def found_if_precise(passes):
        return np.sum(passes & truth) if np.sum(passes & truth) >= least * passes.sum() else -1

    assert f1(scores > sweep.best_for_f1()) == pytest.approx(max(map(f1, tried)))
    chosen = scores > sweep.best_for_precision(least)
    assert found_if_precise(chosen) == max(map(found_if_precise, tried))


def test_labels_whose_equal_scores_mean_different_things_each_get_their_curve():
    rng = np.random.default_rng(0)
    log_odds = rng.normal(0, 2, (8000, 3))
    chances = expit(log_odds * [1.6, 1, 0.5] + [1, 0, -1])
    scores = np.tanh(log_odds / 2)
    calibration = LabelCalibration.fit(scores, rng.random(chances.shape) < chances)
    assert np.abs((calibration(scores) + 1) / 2 - chances).mean() < 0.025
    assert np.abs(calibration.shared(scores) - chances).mean() > 0.08
