import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize

from spinet import GKLClassifier
from spinet.estimators.inputs import as_sparse
from spinet.maths.multilabel.gkl.coefficients import Equations
from spinet.maths.multilabel.gkl.labelsets import draw_labelsets
from tests.support.data import multilabel


def laplacian(labels):
    """Zhou's, entry by entry."""
    n = len(labels)
    matrix = np.zeros((n, n))
    for u, v in np.ndindex(n, n):
        if labels[u].any() and labels[v].any():
            shared = sum(1 / labels[:, e].sum() for e in np.flatnonzero(labels[u] & labels[v]))
            matrix[u, v] = (u == v) - shared / math.sqrt(labels[u].sum() * labels[v].sum())
    return matrix


def minimise_equation_2(votes, labelsets, labels, ridge, hypergraph):
    stacked = np.zeros((len(labelsets), *labels.shape))
    for m, labelset in enumerate(labelsets):
        stacked[m][:, labelset] = votes[:, m]
    Y, L = np.where(labels, 1, -1), laplacian(labels)

    def objective(beta):
        H = np.tensordot(beta, stacked, axes=1)
        return (np.sum((Y - H) ** 2) + ridge * beta @ beta + hypergraph * np.trace(H.T @ L @ H)) / 2

    return minimize(objective, np.zeros(len(labelsets)), jac="3-point", tol=1e-10).x


@settings(max_examples=30)
@given(st.integers(0, 10**6), st.sampled_from([0.5, 20]), st.sampled_from([0, 1, 7]))
def test_the_coefficients_minimise_equation_2(seed, ridge, hypergraph):
    rng = np.random.default_rng(seed)
    labels = rng.random((14, 5)) < 0.4
    labels[0] = labels[:, 4] = False  # a row and a label outside the hypergraph
    labelsets, votes = draw_labelsets(5, 2, 7, rng), rng.uniform(-1, 1, (14, 7, 2))
    equations = Equations.of(votes, labelsets, labels)
    for count in (7, 4):
        expected = minimise_equation_2(
            votes[:, :count], labelsets[:count], labels, ridge, hypergraph
        )
        assert equations.solve(ridge, hypergraph, count) == pytest.approx(expected, abs=1e-6)


def test_the_paper_preset_minimises_equation_2_on_its_own_training_votes():
    X, Y = multilabel(n=40, n_labels=4)
    model = GKLClassifier("paper", k=2).fit(X, Y)
    votes = model.model_.scorer.members.vote(model.model_.scorer.basis(as_sparse(X)))
    settings = model.settings_["ridge"], model.settings_["hypergraph"]
    expected = minimise_equation_2(votes, model.labelsets_, Y == 1, *settings)
    assert set(votes.ravel()) == {-1, 1}
    assert model.coefficients_ == pytest.approx(expected, abs=1e-6)

    scores = np.zeros(Y.shape)
    for m, labelset in enumerate(model.labelsets_):
        scores[:, labelset] += expected[m] * votes[:, m]
    assert model.decision_function(X) == pytest.approx(scores, abs=1e-5)
    np.testing.assert_array_equal(model.predict(X), scores > 0)


@given(st.integers(1, 12), st.integers(1, 12), st.integers(0, 60), st.integers(0, 10**6))
def test_labelsets_are_distinct_and_cover_every_label_about_equally(n_labels, k, extra, seed):
    k = min(k, n_labels)
    asked = math.ceil(n_labels / k) + extra
    labelsets = draw_labelsets(n_labels, k, asked, np.random.default_rng(seed))
    uses = np.bincount(labelsets.ravel(), minlength=n_labels)
    assert len({frozenset(labelset) for labelset in labelsets}) == min(
        asked, math.comb(n_labels, k)
    )
    assert all(len(set(labelset)) == k for labelset in labelsets)
    assert 1 <= uses.min() >= uses.max() - 3
