from itertools import product

import numpy as np
import pytest

import spinet
from tests.support.data import item_frame

pytestmark = pytest.mark.filterwarnings("ignore::spinet.SpinetWarning")

ITEMS = item_frame(500, 5)


def test_a_constant_item_changes_no_intervention():
    plain, with_constant = (
        spinet.fit_network(frame).interventions(direction="alleviate")
        for frame in (ITEMS, ITEMS.assign(never=0))
    )
    assert with_constant.shift == pytest.approx(plain.shift)
    effects = [node.effect for node in plain.nodes]
    assert [node.effect for node in with_constant.nodes] == pytest.approx([*effects, 0])


@pytest.mark.parametrize("calibrated", [True, False])
def test_the_effects_on_a_target_equal_a_sum_over_all_states(calibrated):
    network = spinet.fit_network(ITEMS)
    result = network.interventions("aggravate", target=["item2", "item5"], calibrated=calibrated)
    network = network.calibrate() if calibrated else network
    states = np.array(list(product([0, 1], repeat=5)))
    pairs = ((states @ network.weights.to_numpy()) * states).sum(axis=1) / 2

    def expected_sum(thresholds):
        chances = np.exp(states @ thresholds + pairs)
        return chances @ states[:, [1, 4]].sum(axis=1) / chances.sum()

    thresholds = network.nodes.threshold.to_numpy()
    shifted = thresholds + 2 * thresholds.std(ddof=1) * np.eye(5)
    assert result.baseline == pytest.approx(expected_sum(thresholds))
    assert [node.mean_sum for node in result.nodes] == pytest.approx(
        list(map(expected_sum, shifted))
    )
    assert result.observed_mean == pytest.approx(ITEMS[["item2", "item5"]].sum(axis=1).mean())


def test_the_report_keeps_each_distinct_intervention_once(tmp_path):
    network = spinet.fit_network(ITEMS)
    for direction, shift in ("alleviate", 1), ("aggravate", 3), ("alleviate", 2), ("alleviate", 1):
        network.interventions(direction=direction, shift_sd=shift)
    network.report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "lowering each threshold in turn by 2 SD" in page
    assert "raising each threshold in turn by 3 SD" in page
    assert page.count("in turn by 1 SD") == 1


@pytest.mark.slow
def test_the_required_rows_reach_the_recall_in_fresh_samples_and_half_as_many_do_not():
    network = spinet.fit_network(item_frame(2000, 7))
    study = network.sample_size(target_recall=0.7, power=0.8, seed=1)
    is_edge = network.weights.to_numpy() != 0

    def power(n_rows):
        rows = np.array(network.sample(n=60 * n_rows, seed=2).rows)
        found = [spinet.IsingNetwork().fit(own).weights_ != 0 for own in np.split(rows, 60)]
        return np.mean([own[is_edge].mean() >= 0.7 for own in found])

    assert power(study.n_required) > 0.65
    assert power(study.n_required // 2) < 0.5
    assert f"{study.n_required:,} rows" in study.conclusion


def test_sizes_that_are_too_small_give_no_number_and_a_warning():
    with pytest.warns(spinet.SpinetWarning, match="No size up to 30 rows"):
        study = spinet.fit_network(ITEMS).sample_size(
            sample_sizes=[20, 30], target_recall=1, repeats=9
        )
    assert study.n_required is None
