"""Each method as a scikit-learn estimator."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_array
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from spinet.core.arrays import Floats, Integers
from spinet.core.checks import check_zero_one
from spinet.core.errors import InvalidInputError
from spinet.core.parallel import Threads, count_cores
from spinet.data.frames import as_sparse, checked_matrix, column_names
from spinet.multilabel.gkl.ensemble import Ensemble
from spinet.multilabel.settings import Method, MethodSettings, Preset
from spinet.multilabel.training import train


class _Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    _method: ClassVar[Method]

    def __init__(self, *, seed: int | None = 0) -> None:
        self.seed = seed

    def fit(self, X: Any, Y: Any) -> Self:
        """Fit to (N, d) numeric features and (N, K) labels of 0 and 1."""
        settings = MethodSettings(self._method, **self.get_params())
        features = as_sparse(checked_matrix(self, X, dtype=np.float64))
        indicators = as_sparse(check_array(Y, accept_sparse="csr", input_name="Y"))
        if indicators.shape[0] != features.shape[0]:
            raise InvalidInputError(
                f"X has {features.shape[0]} rows and Y has {indicators.shape[0]}. They must match."
            )
        names = column_names(Y, indicators.shape[1])
        check_zero_one(indicators, names)

        fit = train(
            features, indicators.astype(bool).toarray(), names, settings, Threads(count_cores())
        )
        self.model_, self.settings_, self.notices_ = fit.model, fit.settings, fit.notices
        self.classes_ = np.arange(len(names))
        if isinstance(ensemble := fit.model.scorer, Ensemble):
            self.labelsets_, self.coefficients_ = (
                ensemble.vote_sum.labelsets,
                ensemble.vote_sum.coefficients,
            )
        return self

    def decision_function(self, X: Any) -> Floats:
        """(n, K) scores. A higher score is a likelier label."""
        check_is_fitted(self)
        return self.model_.scores(as_sparse(checked_matrix(self, X, dtype=np.float64, reset=False)))

    def predict(self, X: Any) -> Integers:
        """(n, K) labels of 0 and 1."""
        scores = self.decision_function(X)
        return self.model_.decide(scores).astype(np.int64)

    @available_if(lambda self: getattr(self, "preset", None) == "auto")  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        """(n, K) calibrated probabilities."""
        scores = self.decision_function(X)
        assert self.model_.calibrate
        return self.model_.calibrate(scores)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.classifier_tags.multi_label = True
        tags.target_tags.multi_output, tags.target_tags.single_output = True, False
        return tags


class _Ensemble(_Classifier):
    def __init__(self, preset: Preset = "auto", *, seed: int | None = 0) -> None:
        super().__init__(seed=seed)
        self.preset = preset


class GKLClassifier(_Ensemble):
    """A Generalized k-Labelset ensemble for multi-label classification.

    Parameters
    ----------
    preset : "auto" for kernel ridge members with soft votes, "paper" for the paper's SVMs.
    k, n_models : the size of a labelset, and the number of members.
    ridge, hypergraph : the paper's B and C. Like k and n_models, None is chosen in training.
    seed : for the labelsets and the search. None draws a seed.

    Attributes
    ----------
    labelsets_ : (M, k) positions of labels.
    coefficients_ : (M,)
    settings_ : every setting, whether it was given or chosen on the training rows.
    notices_ : what was assumed or capped, each with a `code` and a `message`.
    """

    _method = "gkl"

    def __init__(
        self,
        preset: Preset = "auto",
        *,
        k: int | None = None,
        n_models: int | None = None,
        ridge: float | None = None,
        hypergraph: float | None = None,
        seed: int | None = 0,
    ) -> None:
        super().__init__(preset, seed=seed)
        self.k = k
        self.n_models = n_models
        self.ridge = ridge
        self.hypergraph = hypergraph


class RAkELClassifier(_Ensemble):
    """The members of `GKLClassifier`, with equal weights: a label's score is its mean vote."""

    _method = "rakel"

    def __init__(
        self,
        preset: Preset = "auto",
        *,
        k: int | None = None,
        n_models: int | None = None,
        seed: int | None = 0,
    ) -> None:
        super().__init__(preset, seed=seed)
        self.k = k
        self.n_models = n_models


class LabelPowersetClassifier(_Ensemble):
    """One member of the preset's kind, whose classes are the combinations of all labels."""

    _method = "label_powerset"


class BinaryRelevanceClassifier(_Ensemble):
    """One member of the preset's kind per label."""

    _method = "binary_relevance"


class MLkNNClassifier(_Classifier):
    """A label's posterior, given how many of the 10 nearest training rows have it."""

    _method = "mlknn"


class IBLRClassifier(_Classifier):
    """Per label, a logistic regression on every label's share among the 10 nearest rows."""

    _method = "iblr"


class BPMLLClassifier(_Classifier):
    """A network with one tanh layer, trained to rank true labels above false ones."""

    _method = "bpmll"
