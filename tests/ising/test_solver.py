import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from app.ising.estimation import FitSettings, solve
from app.ising.rows import BinaryRows
from app.ising.solver.path import ROUGH, Choices, Search, choose_points
from app.ising.solver.patterns import pack
from app.parallel import Crew
from tests.support.data import awkward_items, items


def choose(X, gamma, rough=ROUGH):
    usable = np.minimum(X.sum(axis=0), (1 - X).sum(axis=0)) >= 2
    choices = Choices.blank(X.shape[1])
    search = Search(usable, gamma, 0.0, 0, rough)
    choose_points(pack(BinaryRows.of(X)), search, np.arange(X.shape[1]), choices)
    return usable, choices


@settings(max_examples=150)
@given(awkward_items(), st.sampled_from([0.0, 0.25, 1.0]))
def test_each_chosen_point_meets_the_optimality_conditions(X, gamma):
    usable, choices = choose(X, gamma)
    for node in np.flatnonzero(usable):
        slopes, intercept = choices.coefficients[node, :-1], choices.coefficients[node, -1]
        others = usable & (np.arange(len(usable)) != node)
        residuals = X[:, node] - expit(X @ slopes + intercept)
        pulls = residuals @ X[:, others] / len(X) / X[:, others].std(axis=0)
        active, penalty = slopes[others] != 0, choices.lambdas[node]

        assert abs(residuals.mean()) < 1e-8
        assert pulls[active] == pytest.approx(penalty * np.sign(slopes[others][active]), abs=1e-8)
        assert np.all(np.abs(pulls[~active]) <= penalty + 1e-8)
        assert not slopes[~others].any()


@settings(max_examples=150)
@given(awkward_items(), st.sampled_from([0.0, 0.25, 1.0]))
def test_the_rough_survey_selects_what_the_exact_path_selects(X, gamma):
    assume(len(X) > 8)  # there most columns have copies, and the lasso no single solution
    (_, quick), (_, plain) = choose(X, gamma), choose(X, gamma, rough=0.0)
    np.testing.assert_array_equal(quick.lambdas, plain.lambdas)
    np.testing.assert_allclose(quick.explained, plain.explained, atol=1e-6)


def test_the_survey_follows_a_separated_node_to_the_end_of_its_path():
    for seed in range(150):
        X = items(30, 12, seed, strength=6, centre=-3)
        (_, quick), (_, plain) = choose(X, 1.0), choose(X, 1.0, rough=0.0)
        np.testing.assert_allclose(quick.explained, plain.explained, atol=1e-6)


@pytest.mark.filterwarnings("ignore:.*(penalty|l1_ratio)")
def test_the_slopes_equal_an_independent_solver_at_the_same_lambda():
    X = items(300, 6, seed=3)
    _, choices = choose(X, 0.25)
    for node in range(6):
        others = np.delete(X, node, axis=1)
        peer = LogisticRegression(
            C=1 / (300 * choices.lambdas[node]),
            l1_ratio=1,
            solver="saga",
            tol=1e-10,
            max_iter=10**5,
        ).fit((others - others.mean(axis=0)) / others.std(axis=0), X[:, node])
        ours = np.delete(choices.coefficients[node, :-1], node)
        assert ours == pytest.approx(peer.coef_[0] / others.std(axis=0), abs=1e-5)


@given(awkward_items())
def test_packing_merges_exactly_the_equal_rows(X):
    rows = BinaryRows.of(sparse.csr_array(X))
    patterns = pack(rows)
    assert sorted(filter(None, patterns.counts)) == sorted(
        np.unique(X, axis=0, return_counts=True)[1]
    )
    assert rows.totals().tolist() == X.sum(axis=0).tolist()


def test_the_number_of_threads_changes_nothing():
    rows = BinaryRows.of(items(300, 20))
    one, three = (solve(rows, FitSettings(), Crew(n)).model for n in (1, 3))
    assert one.weights.any()
    np.testing.assert_array_equal(one.weights, three.weights)
