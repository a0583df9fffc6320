"""eLasso as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from spinet.core.arrays import Array, Floats, Matrix
from spinet.core.checks import check_number, check_zero_one, seed_or_new
from spinet.core.errors import InvalidInputError
from spinet.core.notices import Notice
from spinet.core.parallel import Threads, count_cores
from spinet.data.frames import as_sparse, checked_matrix, column_names
from spinet.networks.ising import inference
from spinet.networks.ising.elasso import Rule
from spinet.networks.ising.estimation import FitSettings, Method, estimate
from spinet.networks.ising.missing import drop_incomplete_rows
from spinet.networks.ising.model import IsingModel
from spinet.networks.ising.rows import BinaryRows

_INPUT = {"dtype": [np.float64, np.float32, np.int8, np.uint8, np.bool_]}


class IsingNetwork(BaseEstimator):  # type: ignore[misc]
    """An Ising network, estimated with eLasso. It gives the network of the R package IsingFit.

    Parameters
    ----------
    gamma : the EBIC's extra penalty per edge. Higher values give fewer edges.
    rule : whether an edge needs both of its slopes ("and") or one ("or").
    n_jobs : threads. None or -1 means one per core. The result does not depend on it.
    min_sum : corrects for a sample that was selected on a sum score of at least this.
    lambda_min : bars smaller penalties.
    method : "refit" finds more edges than "elasso", and shrinks their weights less.

    Attributes
    ----------
    weights_ : (p, p), symmetric, for values coded 0 and 1.
    thresholds_ : (p,)
    lambdas_ : (p,) each node's chosen penalty; NaN for a node that was set aside, and with "refit".
    notices_ : what was dropped or deserves a look, each with a `code` and a `message`.
    """

    def __init__(
        self,
        gamma: float = 0.25,
        rule: Rule = "and",
        n_jobs: int | None = None,
        *,
        min_sum: int | None = None,
        lambda_min: float | None = None,
        method: Method = "elasso",
    ) -> None:
        self.gamma = gamma
        self.rule = rule
        self.n_jobs = n_jobs
        self.min_sum = min_sum
        self.lambda_min = lambda_min
        self.method = method

    def fit(self, X: Any, y: None = None) -> Self:
        """Fit to (n, p) values of 0 and 1. Rows with a NaN are dropped."""
        settings = FitSettings(self.gamma, self.rule, self.min_sum, self.lambda_min, self.method)
        n_threads = count_cores() if self.n_jobs is None or self.n_jobs == -1 else self.n_jobs
        check_number("n_jobs", n_threads, 1, whole=True)
        matrix = checked_matrix(self, X, ensure_all_finite="allow-nan", **_INPUT)
        names = column_names(X, matrix.shape[1])
        rows, notices = _complete_rows(matrix, names)
        fit = estimate(rows, names, settings, Threads(n_threads))
        self.weights_, self.thresholds_ = fit.model.weights, fit.model.thresholds
        self.lambdas_, self.notices_ = fit.lambdas, notices + fit.notices
        return self

    def predict_proba(self, X: Any, seed: int | None = None) -> Floats:
        """P(node = 1 given the other known values), as (n, p). NaN marks an unknown value."""
        return inference.predict(self._model(), self._rows(X), seed_or_new(seed)).value

    def score_samples(self, X: Any, seed: int | None = None) -> Floats:
        """Each complete row's log-probability."""
        model, rows = self._model(), self._rows(X)
        if np.isnan(rows).any():
            raise InvalidInputError("A probability needs complete rows. Drop the rows with a NaN.")
        return -model.energy(rows) - inference.log_partition(model, seed_or_new(seed)).value

    def sample(self, n: int, seed: int | None = None) -> Array:
        """Draw (n, p) independent rows."""
        check_number("n", n, 1, whole=True)
        return inference.sample(self._model(), n, seed_or_new(seed)).value

    def _model(self) -> IsingModel:
        check_is_fitted(self)
        return IsingModel(self.weights_, self.thresholds_)

    def _rows(self, X: Any) -> Floats:
        options = {"reset": False, "ensure_all_finite": "allow-nan", "dtype": np.float64}
        matrix = as_sparse(checked_matrix(self, X, **options))
        check_zero_one(matrix, column_names(X, matrix.shape[1]))
        rows: Floats = matrix.toarray()
        return rows

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags


def _complete_rows(matrix: Matrix, names: list[str]) -> tuple[BinaryRows, list[Notice]]:
    if isinstance(matrix, np.ndarray) and np.count_nonzero(matrix == 1) == np.count_nonzero(matrix):
        return BinaryRows.of(matrix), []
    values = as_sparse(matrix)
    check_zero_one(values, names)
    rows, _, notices = drop_incomplete_rows(values, names)
    return rows, notices
