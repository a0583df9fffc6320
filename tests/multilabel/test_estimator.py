import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.metrics import label_ranking_average_precision_score as average_precision
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from app import GKLClassifier
from app.frames import as_sparse
from tests.support.data import multilabel

X, Y = multilabel(n=300)
TRAIN, TEST = slice(150), slice(150, None)

presets = pytest.mark.parametrize("preset", ["auto", "paper"])


@presets
@pytest.mark.parametrize("method", ["gkl", "rakel"])
def test_it_learns(preset, method):
    model = GKLClassifier(preset, method=method).fit(X[TRAIN], Y[TRAIN])
    assert np.mean(model.predict(X[TEST]) != Y[TEST]) < 0.15
    assert average_precision(Y[TEST], model.decision_function(X[TEST])) > 0.93


@presets
def test_rakel_is_each_labels_mean_vote_of_the_same_members(preset):
    gkl, rakel = (GKLClassifier(preset, method=m, n_models=4).fit(X, Y) for m in ("gkl", "rakel"))
    votes = gkl.model_.members.vote(gkl.model_.kernel(as_sparse(X)))
    means = np.column_stack([votes[:, gkl.labelsets_ == label].mean(axis=1) for label in range(5)])
    np.testing.assert_allclose(rakel.decision_function(X), means, atol=1e-12)
    assert rakel.coefficients_.tolist() == [0.25] * 4


@pytest.mark.parametrize("convert", [pd.DataFrame, sparse.csr_matrix, sparse.coo_array])
def test_every_container_gives_the_same_plain_arrays(convert):
    model = GKLClassifier().fit(convert(X), convert(Y))
    scores, predicted = model.decision_function(convert(X)), model.predict(convert(X))
    assert type(scores) is type(predicted) is np.ndarray
    np.testing.assert_allclose(scores, GKLClassifier().fit(X, Y).decision_function(X), atol=1e-9)


def test_it_works_cloned_in_a_pipeline_under_cross_validation():
    pipeline = clone(make_pipeline(StandardScaler(), GKLClassifier(k=2)))
    assert cross_val_score(pipeline, X, Y, cv=2, scoring="f1_micro").min() > 0.8


@presets
def test_a_row_gets_the_same_scores_alone_as_in_a_batch(preset):
    model = GKLClassifier(preset).fit(X[TRAIN], Y[TRAIN])
    np.testing.assert_allclose(
        model.decision_function(X[[200]])[0], model.decision_function(X)[200], atol=1e-12
    )


@presets
@pytest.mark.parametrize("k", [1, 2])
def test_a_label_that_is_never_or_always_present_is_predicted_so(preset, k):
    labels = pd.DataFrame({"never": 0, "always": 1, "varies": Y[:, 0]})
    model = GKLClassifier(preset, k=k).fit(X, labels)
    assert model.predict(5 * X)[:, :2].tolist() == [[0, 1]] * len(X)
    assert [notice.message[-10:].strip(": .'") for notice in model.notices_] == ["never", "always"]


@presets
@pytest.mark.parametrize(
    ("features", "labels"),
    [(np.ones((6, 2)), Y[:6]), (X[:2], Y[:2]), (X[:9], Y[:9, :1]), (X[:9], 0 * Y[:9])],
    ids=["constant features", "two rows", "one label", "no label"],
)
def test_degenerate_training_sets_give_finite_scores(preset, features, labels):
    scores = GKLClassifier(preset).fit(features, labels).decision_function(features)
    assert scores.shape == labels.shape
    assert np.isfinite(scores).all()


def test_the_top_label_is_forced_only_where_nearly_every_training_row_has_one():
    labelled = Y.any(axis=1)
    assert GKLClassifier().fit(X[labelled], Y[labelled]).predict(X).any(axis=1).all()
    assert not GKLClassifier().fit(X, Y).predict(X).any(axis=1).all()


def test_large_sparse_input_is_never_made_dense():
    features = sparse.random_array((300, 100_000), density=2e-4, format="csr", rng=0)
    tracemalloc.start()
    try:
        GKLClassifier().fit(features, Y).predict(features)
        assert tracemalloc.get_traced_memory()[1] < 300 * 100_000 * 8 / 4
    finally:
        tracemalloc.stop()


def test_a_drawn_seed_is_reported_and_repeats_the_fit():
    first = GKLClassifier(n_models=4, seed=None).fit(X, Y)
    again = GKLClassifier(n_models=4, seed=first.settings_["seed"]).fit(X, Y)
    np.testing.assert_array_equal(first.decision_function(X), again.decision_function(X))


def test_more_members_than_labelsets_are_capped_with_a_notice():
    model = GKLClassifier(n_models=50).fit(X, Y)
    assert (len(model.labelsets_), model.notices_[0].code) == (10, "members-capped")


@pytest.mark.parametrize(
    ("settings", "labels", "cause"),
    [
        ({"k": 6}, Y, "at most 5"),
        ({"k": 2, "n_models": 2}, Y, "at least 3 members"),
        ({"k": 1.5}, Y, "whole number"),
        ({"preset": "fast"}, Y, "'auto', 'paper'"),
        ({"method": "rakel", "ridge": 1}, Y, "no coefficients"),
        ({}, 2 * Y, "holds 0, 2"),
        ({}, Y[:10], "must match"),
    ],
)
def test_bad_input_names_its_cause(settings, labels, cause):
    with pytest.raises(ValueError, match=cause):
        GKLClassifier(**settings).fit(X, labels)
