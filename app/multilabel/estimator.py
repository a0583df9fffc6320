"""GKL as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import check_is_fitted

from app.arrays import Floats, Integers
from app.checks import check_zero_one
from app.errors import InvalidInputError
from app.frames import as_sparse, checked_matrix, column_names
from app.multilabel.gkl import train
from app.multilabel.plan import GklSettings, Method, Preset, make_plan


class GKLClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A Generalized k-Labelset ensemble for multi-label classification.

    Parameters
    ----------
    preset : "auto" for kernel ridge members with soft votes, "paper" for the paper's SVMs.
    method : "gkl" learns a coefficient per member, and "rakel" weighs them equally.
    k, n_models : the size of a labelset, and the number of members.
    ridge, hypergraph : the paper's B and C.
    seed : for the draw of labelsets. None draws a seed.

    Attributes
    ----------
    labelsets_ : (M, k) positions of labels.
    coefficients_ : (M,)
    settings_ : every setting, whether it was given or chosen on the training rows.
    notices_ : what was assumed or capped, each with a `code` and a `message`.
    """

    def __init__(
        self,
        preset: Preset = "auto",
        *,
        method: Method = "gkl",
        k: int | None = None,
        n_models: int | None = None,
        ridge: float | None = None,
        hypergraph: float | None = None,
        seed: int | None = 0,
    ) -> None:
        self.preset = preset
        self.method = method
        self.k = k
        self.n_models = n_models
        self.ridge = ridge
        self.hypergraph = hypergraph
        self.seed = seed

    def fit(self, X: Any, Y: Any) -> Self:
        """Fit to (N, d) numeric features and (N, K) labels of 0 and 1."""
        settings = GklSettings(**self.get_params())
        features = as_sparse(checked_matrix(self, X, dtype=np.float64))
        indicators = as_sparse(check_array(Y, accept_sparse="csr", dtype=float, input_name="Y"))
        if indicators.shape[0] != features.shape[0]:
            raise InvalidInputError(
                f"X has {features.shape[0]} rows and Y has {indicators.shape[0]}. They must match."
            )
        names = column_names(Y, indicators.shape[1])
        check_zero_one(indicators, names)
        labels = indicators.astype(bool).toarray()

        plan = make_plan(labels, names, settings)
        fit = train(features, labels, plan)
        self.model_, self.settings_, self.notices_ = fit.ensemble, fit.settings, plan.notices
        self.labelsets_, self.coefficients_ = plan.labelsets, fit.ensemble.coefficients
        self.classes_ = np.arange(len(names))
        return self

    def decision_function(self, X: Any) -> Floats:
        """(n, K) scores. A higher score is a likelier label."""
        check_is_fitted(self)
        features = as_sparse(checked_matrix(self, X, dtype=np.float64, reset=False))
        return self.model_.scores(features)

    def predict(self, X: Any) -> Integers:
        """(n, K) labels of 0 and 1."""
        scores = self.decision_function(X)
        return self.model_.decide(scores).astype(np.int64)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.classifier_tags.multi_label = True
        tags.target_tags.multi_output, tags.target_tags.single_output = True, False
        return tags
