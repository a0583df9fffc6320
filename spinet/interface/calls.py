"""The calls that start from data. `spinet` runs them here, and `Client` on a server."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from spinet.analyses import comparison
from spinet.core.errors import InvalidInputError
from spinet.core.notices import warn_of
from spinet.data.readers import ReadOptions
from spinet.data.source import is_path
from spinet.interface.analysing import Analysed, analyse
from spinet.interface.backend import Backend
from spinet.interface.classifier import Classifier, Evaluation
from spinet.interface.dataset import Dataset, placed, source_of
from spinet.interface.keywords import as_plain, request_from, takes_fields_of
from spinet.interface.local import LOCAL
from spinet.interface.network import Network
from spinet.multilabel.evaluation.operation import EVALUATE, EvaluationRequest
from spinet.multilabel.evaluation.view import EvaluationView
from spinet.multilabel.fitting import TRAIN
from spinet.multilabel.request import ClassifierRequest
from spinet.multilabel.view import ClassifierView
from spinet.networks.fitting import FIT_NETWORK
from spinet.networks.request import NetworkRequest
from spinet.networks.view import NetworkView


class Calls:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    @takes_fields_of(ReadOptions)
    def read(
        self, data: Any, labels_file: str | os.PathLike[str] | None = None, **fields: Any
    ) -> Dataset:
        """Read a table, to look at it or to override what is detected.

        Parameters
        ----------
        data : path, data frame, array, sparse matrix or Dataset
            A file may be CSV, Excel, SPSS, Stata, R, Parquet, JSON, ARFF and more. A data frame
            may be from pandas, Polars or Arrow. Its index is not read. A `Dataset` is read
            again, and keeps the options that are not given.
        labels_file : path, optional
            MULAN's XML, which lists the labels of an ARFF file.
        {fields}

        Returns
        -------
        Dataset
        """
        source = source_of(data)
        earlier = source.options.model_dump(exclude_defaults=True)
        source = replace(source, options=request_from(ReadOptions, earlier | fields))
        if labels_file is not None:
            source = replace(source, labels_file=Path(labels_file).expanduser())
        dataset = Dataset(self._backend.read(source), self._backend, source)
        warn_of(dataset.notices)
        return dataset

    @takes_fields_of(NetworkRequest)
    def fit_network(self, data: Any, **fields: Any) -> Network:
        """Estimate a network from yes/no items, or with `glasso` from ratings and numbers too.

        Parameters
        ----------
        data : path, data frame, array or Dataset
            A row for each person, and a column for each item. IDs and dates are left out.
        {fields}

        Returns
        -------
        Network

        Warns
        -----
        SpinetWarning
            For each notice that can change a conclusion, such as many dropped rows.
        """
        request = request_from(NetworkRequest, fields)
        with placed(data, self._backend) as dataset:
            held = self._backend.run(FIT_NETWORK, request, {"dataset": dataset}, NetworkView)
        warn_of(held.view.notices)
        return Network(held, self._backend, dataset.view.name)

    @takes_fields_of(comparison.ANALYSIS.request)
    def compare(self, network_a: Network, network_b: Network, **fields: Any) -> Analysed:
        """Test whether two groups have the same network, by permutation.

        Parameters
        ----------
        network_a, network_b : Network
            With the same nodes and settings. Differences are a minus b.
        {fields}

        Returns
        -------
        Result
            With `structure` and `global_strength`. `to_frame()` has the test of each edge.
        """
        networks = {"network_a": network_a, "network_b": network_b}
        return analyse(comparison.ANALYSIS, fields, networks, self._backend)

    @takes_fields_of(ClassifierRequest)
    def train(self, data: Any, **fields: Any) -> Classifier:
        """Train a multi-label classifier. Settings that are left out are chosen on the rows.

        Parameters
        ----------
        data : path, data frame or Dataset
            The labels, beside columns of numbers, categories or text.
        {fields}

        Returns
        -------
        Classifier
        """
        request = request_from(ClassifierRequest, fields)
        with placed(_with_labels(data, request.labels), self._backend) as dataset:
            held = self._backend.run(TRAIN, request, {"dataset": dataset}, ClassifierView)
        warn_of(held.view.notices)
        return Classifier(held, self._backend)

    @takes_fields_of(EvaluationRequest)
    def evaluate(
        self, data: Any, classifier: Classifier | None = None, **fields: Any
    ) -> Evaluation:
        """Compare methods by cross-validation, or score a trained classifier on new rows.

        Parameters
        ----------
        data : path, data frame or Dataset
            The labels, beside columns of numbers, categories or text.
        classifier : Classifier, optional
            Is scored, in place of `methods`.
        {fields}

        Returns
        -------
        Result
            `to_frame()` has each method's mean scores. With `train_best`, its `classifier` is the
            winner.

        Notes
        -----
        A method is a dict of the settings that `train` takes, or a name such as "mlknn" or
        "rakel:paper".
        """
        if fields.get("methods") is not None:
            fields["methods"] = method_fields(as_plain(fields["methods"]))
        request, inputs = request_from(EvaluationRequest, fields), {}
        if classifier is not None:
            if not isinstance(classifier, Classifier) or classifier._backend is not self._backend:
                raise InvalidInputError(
                    "classifier must be one that was trained or loaded in the same place. To move "
                    "one, `save` it there and `load` it here."
                )
            inputs["classifier"] = classifier._held
        with placed(_with_labels(data, request.labels), self._backend) as dataset:
            inputs["dataset"] = dataset
            held = self._backend.run(EVALUATE, request, inputs, EvaluationView)
        warn_of(held.view.notices)
        return Evaluation(held, self._backend)

    def load(self, path: str | os.PathLike[str]) -> Network | Classifier:
        """Open a model file, from `save` or from a server's ``/export``. It runs no code.

        Parameters
        ----------
        path : str or path

        Returns
        -------
        Network or Classifier
        """
        held = self._backend.load(Path(path).expanduser())
        if isinstance(held.view, NetworkView):
            return Network(held, self._backend)
        return Classifier(held, self._backend)


def _with_labels(data: Any, labels: list[str] | None) -> Any:
    return source_of(data).with_labels_beside() if is_path(data) and not labels else data


def method_fields(methods: Any) -> list[Any]:
    return [
        dict(zip(("method", "preset"), method.split(":", 1), strict=False))
        if isinstance(method, str)
        else method
        for method in (methods if isinstance(methods, list) else [methods])
    ]


_here = Calls(LOCAL)
read, fit_network, compare = _here.read, _here.fit_network, _here.compare
train, evaluate, load = _here.train, _here.evaluate, _here.load
