"""A classifier, and an evaluation of some."""

import os
from pathlib import Path
from typing import Any

from spinet.core.notices import warn_of
from spinet.core.schema import Request
from spinet.interface.backend import Backend, Held
from spinet.interface.dataset import index_of, listed_rows, placed
from spinet.interface.keywords import request_from, takes_fields_of
from spinet.interface.result import Result
from spinet.multilabel.curves import CURVES, CURVES_PRESENTATION, Curves
from spinet.multilabel.prediction import PREDICT, PredictionRequest, Predictions
from spinet.multilabel.presentation import (
    CLASSIFIER_PRESENTATION,
    EVALUATION_PRESENTATION,
    PREDICTIONS_PRESENTATION,
)
from spinet.multilabel.suspects import SUSPECTS, SUSPECTS_PRESENTATION, Suspects, SuspectsRequest


class Classifier(Result):
    """A multi-label classifier from `train` or `load`.

    Attributes
    ----------
    labels : list of str
    features : list of str
        The columns that it needs to predict.
    settings : dict
        Those that were given, and those that were chosen on the training rows.
    quality
        Its `metrics` on training rows that were left out of the fit. `to_frame()` has each label's.
    """

    def __init__(self, held: Held, backend: Backend) -> None:
        super().__init__(held, CLASSIFIER_PRESENTATION)
        self._backend = backend

    @takes_fields_of(PredictionRequest, but=("rows",))
    def predict(self, rows: Any, **fields: Any) -> Result:
        """Predict the labels of new rows.

        Parameters
        ----------
        rows : path, data frame, Dataset, array, or list of lists, dicts or texts
            Raw values. Columns are matched by name, and values without a name by the order of
            `features`.
        {fields}

        Returns
        -------
        Result
            With `scores`, `probabilities` and `predictions`. `to_frame()` has all three.
        """
        backend, inputs = self._backend, {"classifier": self._held}
        request = request_from(PredictionRequest, {"rows": listed_rows(rows), **fields})
        if request.rows is not None:
            held = backend.run(PREDICT, request, inputs, Predictions)
        else:
            with placed(rows, backend, keep=False) as dataset:
                held = backend.run(PREDICT, request, inputs | {"dataset": dataset}, Predictions)
        warn_of(held.view.notices)
        return Result(held, PREDICTIONS_PRESENTATION, index_of(rows))

    def curves(self) -> Result:
        """Precision against recall, overall and per label, on rows left out of the fit.

        Returns
        -------
        Result
        """
        held = self._backend.run(CURVES, Request(), {"classifier": self._held}, Curves)
        return Result(held, CURVES_PRESENTATION)

    @takes_fields_of(SuspectsRequest)
    def suspects(self, **fields: Any) -> Result:
        """The training rows whose labels are most likely wrong, the most doubtful first.

        Parameters
        ----------
        {fields}

        Returns
        -------
        Result
        """
        request = request_from(SuspectsRequest, fields)
        held = self._backend.run(SUSPECTS, request, {"classifier": self._held}, Suspects)
        return Result(held, SUSPECTS_PRESENTATION)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a model file, which `load` and a server's ``POST /v1/import`` read.

        It holds no code, but it holds the features of the training rows.

        Parameters
        ----------
        path : str or path
        """
        Path(path).expanduser().write_bytes(self._backend.export(self._held))

    def _shows_figure(self) -> bool:
        return False


class Evaluation(Result):
    """Methods side by side, from `evaluate`. `to_frame()` has each one's mean scores.

    Attributes
    ----------
    classifier : Classifier or None
        With `train_best`, the winner, trained on every row.
    """

    def __init__(self, held: Held, backend: Backend) -> None:
        super().__init__(held, EVALUATION_PRESENTATION)
        self.classifier = Classifier(held.winner, backend) if held.winner else None
