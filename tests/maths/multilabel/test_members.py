import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import normalize
from sklearn.svm import SVC, LinearSVC

from spinet.compute.threads import ONE_THREAD
from spinet.estimators.inputs import as_sparse
from spinet.maths.multilabel.gkl.fourier import FourierFeatures
from spinet.maths.multilabel.gkl.hinge import fit_hinge
from spinet.maths.multilabel.gkl.kernel import Kernel
from spinet.maths.multilabel.gkl.labelsets import Powerset, stack_signs
from spinet.maths.multilabel.gkl.members import Members, VoteRule
from spinet.maths.multilabel.gkl.paper import fit_duels
from spinet.maths.multilabel.gkl.ridge import ExactRidge, held_out_error
from spinet.maths.multilabel.scaling import candidate_scalings
from tests.support.data import documents, multilabel


@pytest.mark.parametrize("clusters", [np.arange(25), np.arange(25) ** 2 % 13 // 2])
def test_held_out_outputs_equal_refitting_without_each_cluster(clusters):
    X, Y = multilabel(n=25, n_labels=2)
    gram, clusters = rbf_kernel(X), np.unique(clusters, return_inverse=True)[1]
    ridge = ExactRidge(gram.copy(), 0.3, clusters, np.arange(25))
    left_out = ridge.solve(sparse.csc_array(Y, dtype=float)).unseen
    for row in range(25):
        rest = clusters != clusters[row]
        ones = np.ones((rest.sum(), 1))
        bordered = np.block([[gram[rest][:, rest] + 0.3 * np.eye(len(ones)), ones], [ones.T, 0]])
        solution = np.linalg.solve(bordered, np.vstack([Y[rest], [0, 0]]))
        assert left_out[row] == pytest.approx(np.append(gram[row, rest], 1) @ solution)


@pytest.mark.parametrize("cost", [0.1, 3.0])
def test_the_hinge_members_equal_scikit_learns_linear_svm(cost):
    X, Y = documents(300)
    rows, used = sparse.csr_array(normalize(X), dtype=np.float32), np.arange(200)
    ours = fit_hinge(rows, sparse.csc_array(Y), used, cost, ONE_THREAD).margins(rows)
    for margins, label in zip(ours.T, Y.T, strict=True):
        peer = LinearSVC(C=cost, tol=1e-8).fit(rows[used].toarray(), label[used])
        assert margins == pytest.approx(peer.decision_function(rows.toarray()), abs=0.02)


def test_products_of_fourier_features_are_close_to_the_kernel():
    X = multilabel()[0]
    features = as_sparse(X)
    basis = FourierFeatures.fit(candidate_scalings(features)[0], features, 2.0, 8192, seed=0)
    expected = rbf_kernel((X - X.mean(axis=0)) / X.std(axis=0), gamma=2 / (2 * 6))
    np.testing.assert_allclose(basis(features) @ basis(features).T, expected, atol=0.06)
    np.testing.assert_allclose(basis.for_training(features), basis(features), atol=1e-5)


@pytest.mark.parametrize("k", [1, 2, 4])
def test_an_svm_stored_as_arrays_votes_as_scikit_learns_predicts(k):
    X, Y = multilabel(n=200, n_labels=k)
    task, gram, new = Powerset.of(Y[:100] == 1), X[:100] @ X[:100].T, X[100:] @ X[:100].T
    members = Members(*fit_duels(gram, task.classes, 0.5), VoteRule(True, *stack_signs([task])))
    expected = SVC(kernel="precomputed", C=0.5).fit(gram, task.classes).predict(new)
    np.testing.assert_array_equal(members.vote(new)[:, 0], task.signs[expected])


def test_dense_features_are_z_scored_and_the_width_follows_the_mean_squared_distance():
    X = multilabel()[0] * [1, 10, 100, 1, 1, 1] + 50
    (scaling,) = candidate_scalings(as_sparse(X))
    anchors = ((X - X.mean(axis=0)) / X.std(axis=0)).astype(np.float32).astype(float)
    expected = rbf_kernel(anchors, gamma=2 / (2 * 6))
    np.testing.assert_allclose(Kernel.fit(scaling, as_sparse(X), 2.0).gram(), expected)


@pytest.mark.parametrize("linear", [False, True])
def test_one_row_is_compared_in_double_precision_like_many(linear):
    X = multilabel(d=37)[0]
    (scaling,) = candidate_scalings(as_sparse(X))
    kernel = Kernel.fit(scaling, as_sparse(X[:100]), 1.0, linear=linear)
    alone = [kernel(row[None])[0] for row in X[100:]]
    np.testing.assert_allclose(alone, kernel(X[100:]), rtol=0, atol=1e-13)


@pytest.mark.parametrize(("usual", "rare"), [(0, 1), (1, 0), (1, 2)])
def test_two_valued_features_that_are_mostly_one_value_are_sparse_and_not_z_scored(usual, rare):
    is_rare = np.random.default_rng(0).random((200, 80)) < 0.04
    features = as_sparse(np.where(is_rare, rare, usual).astype(float))
    scalings = candidate_scalings(features)
    rows = scalings[0](features)
    assert [scaling.name for scaling in scalings] == ["unit-length", "tf-idf"]
    assert rows.nnz == is_rare.sum()
    lengths = np.sqrt(is_rare.sum(axis=1, keepdims=True)).clip(1)
    np.testing.assert_allclose(abs(rows).toarray(), is_rare / lengths)


def test_the_search_scores_the_error_of_refitting_without_each_cluster():
    X, Y = multilabel(n=60, n_labels=2)
    gram, clusters = rbf_kernel(X), np.maximum(np.arange(60) // 3, np.arange(60) - 20)
    centred, residuals = Y - Y.mean(axis=0), []
    for cluster in np.unique(clusters):
        held, rest = clusters == cluster, clusters != cluster
        weights = np.linalg.solve(gram[rest][:, rest] + np.eye(rest.sum()), centred[rest])
        residuals.append(centred[held] - gram[held][:, rest] @ weights)
    expected = np.mean(np.concatenate(residuals) ** 2)
    assert held_out_error(gram, Y, clusters, 1.0) == pytest.approx(expected, rel=1e-4)
