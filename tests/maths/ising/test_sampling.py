"""Components that are too large to list, where counting still gives the exact answer."""

import numpy as np
import pytest
from scipy.linalg import block_diag

from spinet.analyses.interventions import Shifting
from spinet.compute.threads import ONE_THREAD
from spinet.maths.ising import enumeration, inference, prediction, sampling
from spinet.maths.ising.model import IsingModel
from tests.support.ising import by_counting, equal_weights, random_model

HUMPS = {
    "a rare second hump": (21, 0.5, -5.25),
    "two equal humps": (21, 0.5, -5.0),
    "two deep humps": (60, 0.3, -8.86),
    "two humps of 100": (100, 0.5, -24.74),
    "about to split": (100, 0.042, -2.076),
    "one hump": (100, 0.02, -1.5),
    "negative weights": (40, -0.2, 2.0),
}


def unknown(p):
    return np.full((1, p), np.nan)


@pytest.mark.parametrize("case", HUMPS.values(), ids=HUMPS)
def test_chances_are_within_two_hundredths(case):
    answer = prediction.predict(equal_weights(*case), unknown(case[0]), seed=1)
    assert (answer.exact, answer.notices) == (False, [])
    assert answer.value == pytest.approx(by_counting(*case)[1], abs=0.02)


@pytest.mark.parametrize("case", HUMPS.values(), ids=HUMPS)
@pytest.mark.slow
def test_sampled_sum_scores_have_the_exact_distribution(case):
    rows = inference.sample(equal_weights(*case), 6000, seed=1).value
    shares = np.bincount(rows.sum(axis=1), minlength=case[0] + 1) / len(rows)
    chances, chance, _ = by_counting(*case)
    assert rows.mean() == pytest.approx(chance, abs=0.02)
    assert shares.cumsum() == pytest.approx(chances.cumsum(), abs=0.025)


@pytest.mark.parametrize("value", [0, 1])
@pytest.mark.parametrize("case", [(30, 0.5, -7.23), (60, 0.3, -8.86), (40, 0.05, -1)])
def test_a_known_node_gets_its_chance_also_where_it_decides_the_hump(case, value):
    (p, weight, threshold), row = case, unknown(case[0])
    row[0, 0] = value
    chances = prediction.predict(equal_weights(*case), row, seed=1).value[0]
    assert chances[0] == pytest.approx(by_counting(*case)[1], abs=0.02)
    others = by_counting(p - 1, weight, threshold + value * weight)[1]
    assert chances[1:] == pytest.approx(others, abs=0.02)


def test_z_counts_both_humps():
    case = HUMPS["two deep humps"]
    found = inference.log_partition(equal_weights(*case), seed=1).value
    assert found == pytest.approx(by_counting(*case)[2], abs=0.12)


def loosely_joined(n_blocks, *case):
    block = equal_weights(*case)
    weights = block_diag(*[block.weights] * n_blocks)
    weights[0, case[0] :] = weights[case[0] :, 0] = 1e-12
    return IsingModel(weights, np.tile(block.thresholds, n_blocks))


@pytest.mark.parametrize(("n_blocks", "case"), [(2, (25, 0.8, -9.58)), (3, (10, 1.2, -5.36))])
def test_humps_in_which_only_a_part_of_the_nodes_is_on_are_found(n_blocks, case):
    model = loosely_joined(n_blocks, *case)
    answer = prediction.predict(model, unknown(model.size), seed=1)
    assert answer.value == pytest.approx(by_counting(*case)[1], abs=0.02)


def test_humps_of_two_opposed_camps_are_weighed():
    case, signs = (30, 0.5, -7.23), np.repeat([1, -1], 15)
    plain = equal_weights(*case)
    thresholds = signs * (plain.thresholds + plain.weights @ (signs < 0))
    model = IsingModel(plain.weights * np.outer(signs, signs), thresholds)
    expected = np.where(signs > 0, by_counting(*case)[1], 1 - by_counting(*case)[1])
    assert prediction.predict(model, unknown(30), 1).value[0] == pytest.approx(expected, abs=0.02)


def test_chains_that_have_not_met_when_the_budget_ends_are_a_warning():
    model = loosely_joined(2, 25, 0.8, -9.58)
    least = sampling.LEAST_SWEEPS * sampling.steps_of_sweep(model)
    answer = prediction.predict(model, unknown(50), seed=1, max_steps=least)
    assert [(own.code, own.severity) for own in answer.notices] == [("sampler-in-doubt", "warning")]


@pytest.mark.parametrize("min_sum", [0, 9])
@pytest.mark.parametrize("seed", range(4))
def test_chains_agree_with_the_listing_on_uneven_weights(seed, min_sum):
    model = random_model(14, seed, density=0.6, scale=3)
    probabilities, _ = enumeration.distribution(model, min_sum)
    states = np.arange(2**14)[:, None] >> np.arange(14) & 1
    found = sampling.means(model, np.random.default_rng(0), sampling.Budget(), min_sum=min_sum)
    assert found.value == pytest.approx(probabilities @ states, abs=0.02)
    assert found.rows.sum(axis=1).min() >= min_sum


def test_an_intervention_can_move_the_mass_to_the_other_hump():
    (p, weight, threshold), shift = HUMPS["a rare second hump"], 4.0
    model = equal_weights(p, weight, threshold)
    study = Shifting(model, model.components(), np.full(p, shift), np.ones(p, bool), np.inf)
    shifted, plain = (study.draw(at, np.random.default_rng(at), ONE_THREAD) for at in (0, p))
    chances, sums = by_counting(p, weight, threshold)[0], np.arange(p + 1)
    tilted = chances * (1 + np.expm1(shift) * sums / p)
    assert plain.value == pytest.approx(chances @ sums, abs=4 * plain.error)
    assert shifted.value == pytest.approx(tilted @ sums / tilted.sum(), abs=4 * shifted.error)
    assert shifted.error < 0.05
