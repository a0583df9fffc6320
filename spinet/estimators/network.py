"""eLasso as a scikit-learn estimator."""

from functools import partial
from typing import Any, Self, TypeVar

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from spinet.core.arrays import Array, Floats, Matrix
from spinet.core.checks import MAX_SEED, check_choice, check_number, check_zero_one, seed_or_new
from spinet.core.errors import InvalidInputError
from spinet.core.notices import Notice, warn_of
from spinet.core.running import run_to_end
from spinet.data.prepare.binary_items import code_items
from spinet.data.prepare.items import select_items
from spinet.data.table import stack
from spinet.estimators.answers import ZERO_AND_ONE, AnswerCoding
from spinet.estimators.inputs import (
    as_sparse,
    checked_matrix,
    column_names,
    holds_only_numbers,
    holds_zero_one,
    table_like_training,
    training_table,
)
from spinet.networks.ising import inference, prediction
from spinet.networks.ising.data_fit import DataFit
from spinet.networks.ising.definition import ISING
from spinet.networks.ising.estimation import METHODS, Method, estimate
from spinet.networks.ising.missing import rows_of
from spinet.networks.ising.model import IsingModel
from spinet.networks.ising.rows import BinaryRows, IsingRows
from spinet.networks.settings import FitSettings, Missing, Rule

Value = TypeVar("Value")

_DTYPES = [np.float64, np.float32, np.int8, np.uint8, np.bool_]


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
        "refit" finds more edges, and shrinks their weights less.
    missing : {"listwise", "error", "impute"}, default "listwise"
        Whether incomplete rows are dropped, refused or used.
    seed : int, optional
        The seed for "impute".

    Attributes
    ----------
    nodes_ : list of str
        The columns that became nodes: all but IDs and dates.
    weights_ : ndarray of shape (n_nodes, n_nodes)
        Symmetric, for values coded 0 and 1.
    thresholds_ : ndarray of shape (n_nodes,)
    lambdas_ : ndarray of shape (n_nodes,)
        Each node's chosen penalty. NaN for a node that was set aside, and with "refit".
    notices_ : list
        What was dropped, recoded or assumed. Each has a `code`, a `message` and a `severity`.
    """

    _data_fit: DataFit | None = None

    def __init__(
        self,
        gamma: float = 0.25,
        rule: Rule = "and",
        n_jobs: int | None = None,
        *,
        min_sum: int | None = None,
        lambda_min: float | None = None,
        method: Method = "elasso",
        missing: Missing = "listwise",
        seed: int | None = None,
    ) -> None:
        self.gamma = gamma
        self.rule = rule
        self.n_jobs = n_jobs
        self.min_sum = min_sum
        self.lambda_min = lambda_min
        self.method = method
        self.missing = missing
        self.seed = seed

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
        check_choice("method", self.method, METHODS)
        check_choice("missing", self.missing, ISING.missing)
        check_number("seed", self.seed, 0, MAX_SEED, whole=True)
        settings = FitSettings(
            self.gamma,
            self.rule,
            self.min_sum,
            self.lambda_min,
            self.method,
            seed=seed_or_new(self.seed),
        )
        n_threads = None if self.n_jobs == -1 else self.n_jobs
        check_number("n_jobs", n_threads, 1, whole=True)
        rows, notices = self._training_rows(X)
        fit = run_to_end("network", partial(estimate, rows, self.nodes_, settings), n_threads)
        self.weights_, self.thresholds_ = fit.model.weights, fit.model.thresholds
        self.lambdas_, self.notices_ = fit.node_fields["lambda"], notices + fit.notices
        prevalences = fit.node_fields["prevalence"]
        self._data_fit = DataFit(fit.model, self.nodes_, prevalences, int(self.min_sum or 0))
        warn_of(self.notices_)
        return self

    def predict_proba(self, X: Any, seed: int | None = None) -> Floats:
        """For each node, the chance of a 1 given the row's other known values.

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
        return self._told(prediction.predict(self._model(), self._rows(X), seed_or_new(seed)))

    def score_samples(self, X: Any, seed: int | None = None) -> Floats:
        """Each row's log-probability.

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
        return -model.energy(rows) - self._told(inference.log_partition(model, seed_or_new(seed)))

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
        check_number("n", n, 1, whole=True)
        model, drawn = self._model(), seed_or_new(seed)
        return self._told(run_to_end("sample", lambda threads: inference.sample(model, n, drawn)))

    def _told(self, answer: inference.Answer[Value]) -> Value:
        warn_of(answer.notices + (self._data_fit.notices if self._data_fit else []))
        return answer.value

    def _model(self) -> IsingModel:
        check_is_fitted(self, "weights_")
        return IsingModel(self.weights_, self.thresholds_)

    def _training_rows(self, X: Any) -> tuple[IsingRows, list[Notice]]:
        if holds_only_numbers(X):
            options = {"ensure_all_finite": "allow-nan", "ensure_min_samples": 2, "dtype": _DTYPES}
            matrix = checked_matrix(self, X, **options)
            if holds_zero_one(matrix):  # the usual case, which needs far less memory than a table
                self._columns = self.nodes_ = column_names(X, matrix.shape[1])
                self._codings: list[AnswerCoding] | None = None
                return _rows_of(matrix, self.nodes_, self.missing)
        table = training_table(self, X)
        items = select_items(table)
        coded, coding_notices = code_items(items)
        self._columns, self.nodes_ = table.names, items.names
        self._codings = list(map(AnswerCoding.between, items.columns, coded))
        rows, notices = _rows_of(stack(coded, np.float32), self.nodes_, self.missing)
        return rows, [*table.notices, *items.notices, *coding_notices, *notices]

    def _rows(self, X: Any) -> Floats:
        if self._codings is None and holds_only_numbers(X):
            options = {"reset": False, "ensure_all_finite": "allow-nan", "dtype": np.float64}
            matrix = as_sparse(checked_matrix(self, X, **options))
            check_zero_one(matrix, self.nodes_)
            rows: Floats = matrix.toarray()
            return rows
        columns = table_like_training(self, X, self._columns).select(self.nodes_, "/X")
        codings = self._codings or [ZERO_AND_ONE] * len(columns)
        return np.column_stack(list(map(AnswerCoding.apply, codings, columns)))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def _rows_of(matrix: Matrix, names: list[str], missing: Missing) -> tuple[IsingRows, list[Notice]]:
    if isinstance(matrix, np.ndarray) and not np.isnan(matrix).any():
        return BinaryRows.of(matrix), []
    coded = rows_of(as_sparse(matrix), names, missing)
    return coded.rows, coded.notices
