import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import scale

from spinet.compute.threads import Threads
from spinet.maths.design import Design
from spinet.maths.ising.elasso import solve
from spinet.maths.ising.model import IsingSettings
from spinet.maths.ising.rows import BinaryRows
from spinet.maths.ising.solver.iterate import new_iterate
from spinet.maths.ising.solver.likelihood import regress
from spinet.maths.ising.solver.path import start_path
from spinet.maths.ising.solver.patterns import pack
from spinet.maths.lasso_path import new_path
from tests.support.data import awkward_items, items
from tests.support.plain_elasso import Regression, assert_no_single_solution
from tests.support.solver import PLAIN, choose, compiled_caller

GAMMAS = st.sampled_from([0.0, 0.25, 1.0])


def fit_peer(X, node, penalty):
    C = 1 / (len(X) * penalty)
    peer = LogisticRegression(C=C, l1_ratio=1, solver="saga", tol=1e-10, max_iter=10**5)
    return peer.fit(scale(np.delete(X, node, axis=1)), X[:, node])


def pulls_on(X, node, choices):
    """The mean residual, and by column its pull: at the optimum, at most lambda in size."""
    residuals = X[:, node] - expit(np.c_[X, np.ones(len(X))] @ choices.coefficients[node])
    return residuals.mean(), residuals @ scale(X) / len(X)


def assert_selects_as_the_exact_path(X, gamma, **shortcuts):
    (usable, quick), (_, plain) = choose(X, gamma, **shortcuts), choose(X, gamma, **PLAIN)
    for node in np.flatnonzero(usable):
        if quick.lambdas[node] == plain.lambdas[node]:
            assert quick.explained[node] == pytest.approx(plain.explained[node], abs=1e-6)
        else:
            regression = Regression.of(X[:, usable], usable[:node].sum())
            assert_no_single_solution(regression, quick.lambdas[node], plain.lambdas[node])


@settings(max_examples=150)
@given(awkward_items(), GAMMAS)
def test_each_chosen_point_meets_the_optimality_conditions(X, gamma):
    usable, choices = choose(X, gamma)
    for node in np.flatnonzero(usable):
        slopes, penalty = choices.coefficients[node, :-1], choices.lambdas[node]
        others, active = usable & (np.arange(len(usable)) != node), slopes != 0
        residual, pulls = pulls_on(X, node, choices)

        assert abs(residual) < 1e-8
        assert pulls[active] == pytest.approx(penalty * np.sign(slopes[active]), abs=1e-8)
        assert np.all(np.abs(pulls[others]) <= penalty + 1e-8)
        assert not slopes[~others].any()


@settings(max_examples=150)
@given(awkward_items(), GAMMAS)
def test_the_tuned_path_selects_what_the_exact_path_selects(X, gamma):
    assume(len(X) > 8)  # there most columns have copies, and the lasso no single solution
    assert_selects_as_the_exact_path(X, gamma)


@pytest.mark.parametrize(("strength", "centre"), [(0.3, 0), (1.5, 0), (1.5, -4), (6, 0)])
def test_the_long_leap_on_many_rows_selects_what_the_exact_path_selects(strength, centre):
    assert_selects_as_the_exact_path(items(50_000, 12, 1, strength, centre), 0.25)


@settings(max_examples=150)
@given(awkward_items(), GAMMAS)
def test_a_point_that_was_leapt_over_can_still_win(X, gamma):
    assume(len(X) > 8)
    assert_selects_as_the_exact_path(X, gamma, hopeless=0.0)


@pytest.mark.filterwarnings("ignore:.*(penalty|l1_ratio)")
def test_the_deviance_falls_by_at_least_the_sure_gain_and_at_first_by_little_more():
    X = items(400, 5, seed=4, strength=0.6)
    X = X[:, np.argsort(abs(X.mean(axis=0) - 0.5))]  # the bound is tightest for an even split
    problem = regress(pack(BinaryRows.of(X)), 0, np.ones(5, bool), 0, np.ones(5))
    it, path = new_iterate(problem), new_path(6)
    it.gradient[:] = problem.totals * X[:, 0].mean() - problem.hits  # at the intercept alone
    compiled_caller(start_path)(problem, it, path, 4)
    peers = [fit_peer(X, 0, penalty) for penalty in path.lambdas[1:20]]
    deviances = [800 * log_loss(X[:, 0], p.predict_proba(scale(X[:, 1:]))) for p in peers]
    shares = np.diff(path.sure_gains[1:20]) / np.diff(deviances)
    assert 0.9 < shares.max() <= 1


def test_the_survey_follows_a_separated_node_to_the_end_of_its_path():
    for seed in range(150):
        X = items(30, 12, seed, strength=6, centre=-3)
        (_, quick), (_, plain) = choose(X, 1.0), choose(X, 1.0, **PLAIN)
        np.testing.assert_allclose(quick.explained, plain.explained, atol=1e-6)


@pytest.mark.filterwarnings("ignore:.*(penalty|l1_ratio)")
def test_the_slopes_equal_an_independent_solver_at_the_same_lambda():
    X = items(300, 6, seed=3)
    _, choices = choose(X, 0.25)
    for node in range(6):
        others = np.delete(X, node, axis=1)
        peer = fit_peer(X, node, choices.lambdas[node])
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
    one, three = (solve(rows, Design(len(rows)), IsingSettings(), Threads(n)).model for n in (1, 3))
    assert one.weights.any()
    np.testing.assert_array_equal(one.weights, three.weights)
