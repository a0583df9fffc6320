"""eLasso as a scikit-learn estimator."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeVar, get_args

import numpy as np
from pydantic import Field
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from spinet.analyses.sample import SampleRequest
from spinet.compute.running import run_to_end
from spinet.compute.tasks import seed_or_new
from spinet.core.arrays import Array, Floats
from spinet.core.errors import InvalidInputError
from spinet.core.limits import NO_LIMITS, current_limits
from spinet.core.notices import Notice, warn_of
from spinet.core.schema import Request
from spinet.estimators.inputs import (
    has_names,
    table_like_training,
    training_table,
)
from spinet.interface.keywords import request_from
from spinet.maths.ising import inference, prediction
from spinet.maths.ising.data_fit import DataFit
from spinet.maths.ising.model import IsingMethod, IsingModel
from spinet.maths.settings import Missing, Rule
from spinet.networks.calibration import Uncalibrated, warnings_of
from spinet.networks.fitting import PlannedFit
from spinet.networks.request import NetworkRequest
from spinet.networks.schema import Calibration
from spinet.plan.coding import AnswerCoding

Value = TypeVar("Value")


class _OwnParameters(Request):
    n_jobs: int | None = Field(ge=1)
    calibrated: bool


@dataclass(frozen=True)
class _Calibration:
    """It is worked out when it is first needed, since it takes far longer than the fit."""

    estimate: Uncalibrated

    @cached_property
    def result(self) -> tuple[IsingModel, Calibration]:
        self.estimate.check_size(current_limits(), "Set calibrated=False")
        return run_to_end("calibration", lambda threads: self.estimate.calibrated(threads.progress))


class IsingNetwork(BaseEstimator):  # type: ignore[misc]
    """An Ising network, estimated with eLasso. It gives the network of the R package IsingFit.

    For recoding, analyses and figures, use `fit_network`.

    Parameters
    ----------
    gamma : float, default 0.25
        The EBIC's extra penalty per edge. Higher values give fewer edges.
    rule : {"and", "or"}, default "and"
        Whether an edge needs both of its slopes, or one.
    n_jobs : int, optional
        Threads. None or -1 means one per core. The result does not depend on it.
    min_sum : int, optional
        Corrects for a sample that was selected on a sum score of at least this.
    lambda_min : float, optional
        Bars smaller penalties.
    method : {"elasso", "refit"}, default "elasso"
        "refit" shrinks the weights less, and finds more edges from few rows.
    missing : {"listwise", "error", "impute"}, default "impute"
        Whether incomplete rows are dropped, refused or used.
    seed : int, optional
        For imputation and calibration. By default 0.
    calibrated : bool, default True
        Whether chances and samples come from parameters that reproduce the data. With False, they
        come from `weights_` and `thresholds_`, as in the paper.

    Attributes
    ----------
    nodes_ : list of str
        The columns that became nodes: all of an array's, and a table's items as in `fit_network`.
    weights_ : ndarray of shape (n_nodes, n_nodes)
        Symmetric, for values coded 0 and 1.
    thresholds_ : ndarray of shape (n_nodes,)
    lambdas_ : ndarray of shape (n_nodes,)
        Each node's chosen penalty. NaN for a node that was set aside, and with "refit".
    notices_ : list
        What was dropped, recoded or assumed. Each has a `code`, a `message` and a `severity`.
    """

    nodes_: list[str]
    weights_: Floats
    thresholds_: Floats
    lambdas_: Floats
    notices_: list[Notice]
    _data_fit: DataFit | None = None
    _calibration: "_Calibration | None" = None

    def __init__(
        self,
        gamma: float = 0.25,
        rule: Rule = "and",
        n_jobs: int | None = None,
        *,
        min_sum: int | None = None,
        lambda_min: float | None = None,
        method: IsingMethod = "elasso",
        missing: Missing = "impute",
        seed: int | None = None,
        calibrated: bool = True,
    ) -> None:
        self.gamma = gamma
        self.rule = rule
        self.n_jobs = n_jobs
        self.min_sum = min_sum
        self.lambda_min = lambda_min
        self.method = method
        self.missing = missing
        self.seed = seed
        self.calibrated = calibrated

    def fit(self, X: Any, y: None = None) -> Self:
        """Estimate the network.

        Parameters
        ----------
        X : path, data frame, array or sparse matrix of shape (n_rows, n_items)
            Items with two values each, such as 0 and 1, 1 and 2, or no and yes.
        y : None
            Not used.

        Returns
        -------
        self

        Warns
        -----
        SpinetWarning
            For each notice that can change a conclusion, such as many dropped rows.
        """
        if self.method not in get_args(IsingMethod):
            message = f"method must be 'elasso' or 'refit', not {self.method!r}. Use `fit_network`."
            raise InvalidInputError(message, "/method")
        request = request_from(
            NetworkRequest, self.get_params() | {"exclude": None if has_names(X) else []}
        )
        n_jobs = None if self.n_jobs == -1 else self.n_jobs
        own = request_from(_OwnParameters, {"n_jobs": n_jobs, "calibrated": self.calibrated})
        table = training_table(self, X, min_rows=2)
        fit = PlannedFit.of(request, table, NO_LIMITS)
        estimate = run_to_end("network", fit.estimate, own.n_jobs)

        model = estimate.parameters
        self.nodes_, self.weights_, self.thresholds_ = (
            fit.plan.names,
            model.weights,
            model.thresholds,
        )
        self.lambdas_, self.notices_ = estimate.node_fields["lambda"], estimate.notices
        self._columns, self._codings = table.names, [item.without_rows() for item in fit.plan.items]
        prevalences = estimate.node_fields["prevalence"]
        self._data_fit = DataFit(model, self.nodes_, prevalences, request.min_sum or 0)
        self._calibration = _Calibration(
            Uncalibrated.of(model, fit.rows, fit.plan.design, fit.settings)
        )
        warn_of(self.notices_)
        return self

    def predict_proba(self, X: Any, seed: int | None = None) -> Floats:
        """Compute each node's chance of a 1, given the row's other known values.

        Parameters
        ----------
        X : path, data frame, array or sparse matrix
            With answers as in `fit`. A missing value is unknown.
        seed : int, optional
            For a connected part of over 20 nodes, which is sampled.

        Returns
        -------
        ndarray of shape (n_rows, n_nodes)
        """
        return self._warn_and_unwrap(
            prediction.predict(self._model(), self._rows(X), seed_or_new(seed))
        )

    def score_samples(self, X: Any, seed: int | None = None) -> Floats:
        """Compute each row's log-probability.

        Parameters
        ----------
        X : path, data frame, array or sparse matrix
            Complete rows, with answers as in `fit`.
        seed : int, optional
            For a connected part of over 20 nodes, which is sampled.

        Returns
        -------
        ndarray of shape (n_rows,)
        """
        model, rows = self._model(), self._rows(X)
        if np.isnan(rows).any():
            raise InvalidInputError("A probability needs complete rows. Drop the rows with a NaN.")
        return -model.energy(rows) - self._warn_and_unwrap(
            inference.log_partition(model, seed_or_new(seed))
        )

    def sample(self, n: int, seed: int | None = None) -> Array:
        """Draw independent rows.

        Parameters
        ----------
        n : int
        seed : int, optional

        Returns
        -------
        ndarray of shape (n, n_nodes)
            Of 0 and 1.
        """
        n = request_from(SampleRequest, {"n": n}).n
        model, drawn = self._model(), seed_or_new(seed)
        return self._warn_and_unwrap(
            run_to_end("sample", lambda threads: inference.sample(model, n, drawn))
        )

    def _warn_and_unwrap(self, answer: inference.Answer[Value]) -> Value:
        if self.calibrated and self._calibration:
            warn_of(answer.notices + warnings_of(self._calibration.result[1]))
        else:
            warn_of(answer.notices + (self._data_fit.notices if self._data_fit else []))
        return answer.value

    def _model(self) -> IsingModel:
        check_is_fitted(self, "weights_")
        if self.calibrated and self._calibration:
            return self._calibration.result[0]
        return IsingModel(self.weights_, self.thresholds_)

    def _rows(self, X: Any) -> Floats:
        columns = table_like_training(self, X, self._columns).select(self.nodes_, "/X")
        return np.column_stack(list(map(AnswerCoding.apply, self._codings, columns)))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags
