import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from spinet.core.errors import TooMuchWorkError
from spinet.maths.ising import enumeration, gibbs, inference, prediction
from spinet.maths.ising.model import IsingModel
from tests.support.ising import brute_force, random_model


def chain(p, seed):
    """A model that is too large to list, but whose Z a transfer matrix gives."""
    rng = np.random.default_rng(seed)
    links, thresholds = rng.normal(0.5, 1, p - 1), rng.normal(-0.5, 1, p)
    message = np.array([1, np.exp(thresholds[0])])
    for link, threshold in zip(links, thresholds[1:], strict=True):
        message = message @ np.exp([[0, threshold], [0, threshold + link]])
    return IsingModel(np.diag(links, 1) + np.diag(links, -1), thresholds), np.log(message.sum())


models = st.builds(
    random_model, st.integers(1, 7), st.integers(0, 10**6), st.sampled_from([0.2, 1])
)


@given(models)
def test_probabilities_equal_brute_force(model):
    states, probabilities, log_partition = brute_force(model)
    answer = inference.log_partition(model, seed=0)
    assert answer.exact
    assert answer.value == pytest.approx(log_partition)
    assert np.exp(-model.energy(states) - answer.value) == pytest.approx(probabilities)


@given(models, st.data())
def test_predictions_equal_brute_force(model, data):
    cells = st.lists(st.sampled_from([0, 1, np.nan]), min_size=model.size, max_size=model.size)
    row = np.array(data.draw(cells), float)
    states, probabilities, _ = brute_force(model)
    predicted = prediction.predict(model, row[None], seed=0).value[0]
    for node in range(model.size):
        others = ~np.isnan(row) & (np.arange(model.size) != node)
        fitting = (states[:, others] == row[others]).all(axis=1)
        expected = np.average(states[fitting, node], weights=probabilities[fitting])
        assert predicted[node] == pytest.approx(expected)


@given(models)
def test_plus_minus_parameters_give_the_same_distribution(model):
    recoded = brute_force(model.plus_minus_parameters(), values=(-1, 1))[1]
    assert recoded == pytest.approx(brute_force(model)[1])


@pytest.mark.parametrize("engine", [enumeration, gibbs])
def test_sampled_frequencies_match_the_exact_probabilities(engine):
    model = random_model(5, seed=2, density=1)
    rows = engine.sample(model, 40_000, np.random.default_rng(0))
    counts = np.bincount(rows @ 2 ** np.arange(5)[::-1], minlength=32)
    assert chisquare(counts, 40_000 * brute_force(model)[1]).pvalue > 0.001


def test_separate_components_are_sampled_into_their_own_columns():
    model = random_model(6, seed=5, density=0.2)
    states, probabilities, _ = brute_force(model)
    assert len(model.components()) > 1
    rows = inference.sample(model, 40_000, seed=1).value.astype(float)
    assert rows.T @ rows / 40_000 == pytest.approx(states.T * probabilities @ states, abs=0.01)


def test_a_large_component_gets_a_close_estimate_of_z_that_says_so():
    model, log_partition = chain(60, seed=1)
    answer = inference.log_partition(model, seed=0)
    assert not answer.exact
    assert answer.value == pytest.approx(log_partition, abs=0.05)


def test_many_small_components_stay_exact():
    part = random_model(5, seed=1, density=1)
    model = IsingModel(np.kron(np.eye(10), part.weights), np.tile(part.thresholds, 10))
    answer = inference.log_partition(model, seed=0)
    assert answer.exact
    assert answer.value == pytest.approx(10 * brute_force(part)[2])


def test_simulated_predictions_are_close_to_exact_ones(monkeypatch):
    model = random_model(14, seed=4, density=0.4)
    row = np.array([[1, 0, 1] + [np.nan] * 11])
    exact = prediction.predict(model, row, seed=0)
    monkeypatch.setattr(inference, "EXACT_NODES", 3)
    estimated = prediction.predict(model, row, seed=0)
    assert (exact.exact, estimated.exact) == (True, False)
    assert estimated.value == pytest.approx(exact.value, abs=0.02)


def test_huge_weights_do_not_overflow():
    model = random_model(6, seed=0, scale=1e5)
    assert np.isfinite(inference.log_partition(model, seed=0).value)
    assert np.isfinite(prediction.predict(model, np.array([[1, 0] + [np.nan] * 4]), 0).value).all()


def test_too_much_summing_is_refused_before_it_starts():
    with pytest.raises(TooMuchWorkError, match="fewer rows"):
        prediction.predict(chain(20, 0)[0], np.full((3, 20), np.nan), seed=0, max_steps=2**21)
