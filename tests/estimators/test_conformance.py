"""scikit-learn's own checks. Exactly those that are listed with a reason fail."""

import re

import numpy as np
import pytest
from scipy import sparse
from sklearn.utils.estimator_checks import check_estimator

import spinet

CLASSIFIERS = [name for name in spinet.__all__ if re.search(".Classifier$", name)]

FLAT = "It expects a flat answer to a flat y. Here every answer has a column for each label."
CLASSIFIERS_CANNOT = {
    "check_classifiers_classes": FLAT,
    "check_classifiers_one_label": FLAT,
    "check_classifiers_train": FLAT,
    "check_classifiers_regression_target": "The refusal says 'not binary', not 'continuous'.",
    "check_classifier_not_supporting_multiclass": "The refusal names the cure, in its own words.",
}
TWO_COLUMNS = "It expects probabilities for no and for yes. Here each label has one, for yes."
WITH_PROBABILITIES_CANNOT = {
    "check_decision_proba_consistency": TWO_COLUMNS,
    "check_estimator_sparse_array": TWO_COLUMNS,
    "check_estimator_sparse_matrix": TWO_COLUMNS,
}
# Whether this one fails depends on the estimator's threshold.
MAY_NOT = {
    "check_classifier_multioutput": "It expects a label wherever the score is above 0. Here the "
    "threshold is chosen in training, and the top label may be forced."
}
NO_CLASSIFIER = "It takes whatever has predict_proba for a classifier. Sparse input does work."
NETWORK_CANNOT = {
    "check_estimator_sparse_array": NO_CLASSIFIER,
    "check_estimator_sparse_matrix": NO_CLASSIFIER,
    "check_fit2d_1feature": "The refusal says 'columns', not 'feature(s)'.",
}


class NetworkOfCutItems(spinet.IsingNetwork):
    """The checks' data is continuous, and a network must refuse that. So cut it, and no more."""

    def fit(self, X, y=None):
        return super().fit(cut(X), y)

    def predict_proba(self, X):
        return super().predict_proba(cut(X))

    def score_samples(self, X):
        return super().score_samples(cut(X))


def cut(X):
    if sparse.issparse(X):
        return (X.tocsr() > 0.8).astype(X.dtype).asformat(X.format)
    X = np.asarray(X)
    if X.dtype.kind == "c" or X.size == 0:
        return X
    numbers = X.astype(float)
    return np.where(np.isfinite(numbers), np.floor(10 * numbers) % 2, numbers).astype(X.dtype)


def failed_checks(estimator, reasons):
    """Any that has no reason raises."""
    results = check_estimator(estimator, expected_failed_checks=reasons, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 30
    return {result["check_name"] for result in results if result["status"] == "xfail"}


@pytest.mark.parametrize("name", CLASSIFIERS)
@pytest.mark.slow
def test_a_classifier_passes_each_check_that_applies(name):
    estimator = getattr(spinet, name)()
    cannot = CLASSIFIERS_CANNOT
    if hasattr(estimator, "predict_proba"):
        cannot = cannot | WITH_PROBABILITIES_CANNOT
    assert failed_checks(estimator, cannot | MAY_NOT) - MAY_NOT.keys() == cannot.keys()


def test_the_network_passes_each_check_that_applies():
    assert failed_checks(NetworkOfCutItems(), NETWORK_CANNOT) == NETWORK_CANNOT.keys()
