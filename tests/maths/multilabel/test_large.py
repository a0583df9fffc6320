"""The members for large data, with the sizes at which they take over made small."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.metrics import label_ranking_average_precision_score as average_precision

from spinet import GKLClassifier
from spinet.archive.format import Archive
from spinet.classifiers.fitted import MODEL_PARTS
from spinet.compute.threads import ONE_THREAD
from spinet.estimators.inputs import as_sparse
from spinet.maths.multilabel.gkl import auto, candidates
from spinet.maths.multilabel.gkl.kernel import Kernel
from spinet.maths.multilabel.gkl.linear import solve_linear
from spinet.maths.multilabel.gkl.nystrom import solve_nystrom
from spinet.maths.multilabel.gkl.ridge import ExactRidge
from spinet.maths.multilabel.scaling import candidate_scalings
from tests.support.data import multilabel


def documents(n):
    rng = np.random.default_rng(0)
    Y = rng.random((n, 5)) < 0.3
    odds = 0.01 + 0.05 * np.repeat(Y, 100, axis=1)
    return sparse.csr_array(rng.random(odds.shape) < odds, dtype=float), Y


@pytest.mark.parametrize(("kind", "data"), [("nystrom", multilabel), ("linear", documents)])
def test_past_a_size_the_members_change_say_so_learn_and_can_be_stored(monkeypatch, kind, data):
    monkeypatch.setattr(candidates, "EXACT_ROWS", 400)
    monkeypatch.setattr(auto, "SAMPLE_ROWS", 200)
    X, Y = data(1000)
    model = GKLClassifier().fit(X[:800], Y[:800])
    scores, archive = model.decision_function(X[800:]), Archive(*MODEL_PARTS)
    assert (model.settings_["members"], model.notices_[0].code) == (kind, "large-data")
    assert average_precision(Y[800:], scores) > 0.95
    stored = archive.load(archive.dump(model.model_))
    np.testing.assert_allclose(stored.scores(as_sparse(X[800:])), scores, atol=1e-6)


def test_nystrom_with_every_row_as_an_anchor_is_the_exact_ridge():
    X, Y = multilabel(n=60)
    features, targets, judged = as_sparse(X), sparse.csc_array(Y, dtype=float), np.arange(0, 60, 2)
    kernel = Kernel.fit(candidate_scalings(features)[0], features, 2.0)
    ours = solve_nystrom(kernel, features, targets, judged, 1.0, ONE_THREAD)
    exact = ExactRidge(kernel.gram(), ours.penalty, judged).solve(targets)
    for name in ("weights", "intercepts", "unseen"):
        np.testing.assert_allclose(getattr(ours, name), getattr(exact, name), atol=1e-5)


def test_linear_members_equal_scikit_learns_ridge_with_and_without_the_judged_rows():
    X, Y = documents(2000)
    ours = solve_linear(X, sparse.csc_array(Y, dtype=float), np.arange(100), ONE_THREAD)
    whole, rest = (Ridge(ours.penalty).fit(X[at:].toarray(), Y[at:]) for at in (0, 100))
    np.testing.assert_allclose(X @ ours.weights + ours.intercepts, whole.predict(X), atol=0.02)
    np.testing.assert_allclose(ours.unseen, rest.predict(X[:100]), atol=0.02)
