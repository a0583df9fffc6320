"""Each method as a scikit-learn estimator."""

from spinet.estimators.base_classifier import BaseClassifier
from spinet.maths.multilabel.settings import Objective, Preset


class _Ensemble(BaseClassifier):
    def __init__(
        self, preset: Preset = "auto", *, seed: int | None = 0, objective: Objective = "balanced"
    ) -> None:
        super().__init__(seed=seed)
        self.preset = preset
        self.objective = objective


class GKLClassifier(_Ensemble):
    """A Generalized k-Labelset ensemble for multi-label classification.

    Parameters
    ----------
    preset : {"auto", "paper"}, default "auto"
        Members with soft votes that keep no rows, or the paper's SVMs.
    k, n_models : int, optional
        The size of a labelset, and the number of members. By default, chosen in training.
    ridge, hypergraph : float, optional
        The paper's B and C. By default, chosen in training.
    seed : int or None, default 0
        None draws one.
    objective : {"balanced", "hamming", "micro_f1", "macro_f1"}, default "balanced"
        What the thresholds are chosen for.

    Attributes
    ----------
    labels_ : list of str
        The labels' names, in the order of the columns of a prediction.
    labelsets_ : ndarray of shape (n_models, k)
        Each member's labels, by position.
    coefficients_ : ndarray of shape (n_models,)
    settings_ : dict
        Every setting, whether it was given or chosen on the training rows.
    notices_ : list
        What was dropped, recoded or assumed. Each has a `code`, a `message` and a `severity`.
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
        objective: Objective = "balanced",
    ) -> None:
        super().__init__(preset, objective=objective, seed=seed)
        self.k = k
        self.n_models = n_models
        self.ridge = ridge
        self.hypergraph = hypergraph


class RAkELClassifier(_Ensemble):
    """The members of `GKLClassifier`, with equal weights: a label's score is from its mean vote.

    Parameters
    ----------
    preset : {"auto", "paper"}, default "auto"
        Members with soft votes that keep no rows, or the paper's SVMs.
    k, n_models : int, optional
        The size of a labelset, and the number of members. By default, chosen in training.
    seed : int or None, default 0
        None draws one.
    objective : {"balanced", "hamming", "micro_f1", "macro_f1"}, default "balanced"
        What the thresholds are chosen for.

    See Also
    --------
    GKLClassifier : lists the attributes after `fit`.
    """

    _method = "rakel"

    def __init__(
        self,
        preset: Preset = "auto",
        *,
        k: int | None = None,
        n_models: int | None = None,
        seed: int | None = 0,
        objective: Objective = "balanced",
    ) -> None:
        super().__init__(preset, objective=objective, seed=seed)
        self.k = k
        self.n_models = n_models


class LabelPowersetClassifier(_Ensemble):
    """One member of the preset's kind, whose classes are the combinations of all labels.

    Parameters
    ----------
    preset : {"auto", "paper"}, default "auto"
        Members with soft votes that keep no rows, or the paper's SVMs.
    seed : int or None, default 0
        None draws one.
    objective : {"balanced", "hamming", "micro_f1", "macro_f1"}, default "balanced"
        What the thresholds are chosen for.

    See Also
    --------
    GKLClassifier : lists the attributes after `fit`.
    """

    _method = "label_powerset"


class BinaryRelevanceClassifier(_Ensemble):
    """One member of the preset's kind per label.

    Parameters
    ----------
    preset : {"auto", "paper"}, default "auto"
        Members with soft votes that keep no rows, or the paper's SVMs.
    seed : int or None, default 0
        None draws one.
    objective : {"balanced", "hamming", "micro_f1", "macro_f1"}, default "balanced"
        What the thresholds are chosen for.

    See Also
    --------
    GKLClassifier : lists the attributes after `fit`.
    """

    _method = "binary_relevance"


class MLkNNClassifier(BaseClassifier):
    """A label's posterior, given how many of the 10 nearest training rows have it.

    Parameters
    ----------
    seed : int or None, default 0
        None draws one.

    See Also
    --------
    GKLClassifier : lists the attributes after `fit`.
    """

    _method = "mlknn"


class IBLRClassifier(BaseClassifier):
    """Per label, a logistic regression on every label's share among the 10 nearest rows.

    Parameters
    ----------
    seed : int or None, default 0
        None draws one.

    See Also
    --------
    GKLClassifier : lists the attributes after `fit`.
    """

    _method = "iblr"


class BPMLLClassifier(BaseClassifier):
    """A network with one tanh layer, trained to rank true labels above false ones.

    Parameters
    ----------
    seed : int or None, default 0
        None draws one.

    See Also
    --------
    GKLClassifier : lists the attributes after `fit`.
    """

    _method = "bpmll"
