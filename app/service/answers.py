"""What a stored model or dataset answers at once, as a job would cost more than the work."""

from typing import Any

from app.jobs.classifiers import CLASSIFIER, PredictionRequest
from app.jobs.datasets import DATASET
from app.jobs.networks import NETWORK, Network, network_fields
from app.service.catalogue import Catalogue, Page
from spinet.analyses.common.analysis import Analysis
from spinet.core.limits import Limits
from spinet.core.operation import Context, Made, Operation
from spinet.core.schema import Concluding, Request
from spinet.core.tasks import SplitWork
from spinet.data.summary import DatasetRow, rows_between
from spinet.multilabel.prediction import Predictions, Predictor
from spinet.networks.editing import NetworkChanges, edited


class Answers:
    def __init__(self, catalogue: Catalogue, limits: Limits) -> None:
        self._catalogue = catalogue
        self._limits = limits

    def analyse(
        self, analysis: Analysis[Any, Any], network_id: str, request: Request
    ) -> Concluding:
        network = self._catalogue.load(NETWORK, network_id)
        accepted = analysis.accepted(request, self._limits, network=network)
        result = analysis.run(accepted, Context(self._limits), network=network)
        assert isinstance(result, Concluding), "work that splits needs a job, and so a collection"
        return result

    def edit_network(self, network_id: str, changes: NetworkChanges) -> Network:
        def fields(object_id: str) -> dict[str, Any]:
            network = edited(self._catalogue.load(NETWORK, object_id), changes, self._limits)
            return network_fields(network, network.graph.calibrated_from)

        return self._catalogue.revise(NETWORK, network_id, fields)

    def rows(self, dataset_id: str, limit: int, cursor: str | None) -> Page[DatasetRow]:
        table = self._catalogue.load(DATASET, dataset_id)
        start = min(int(cursor or 0), table.n_rows)
        stop = min(start + limit, table.n_rows)
        self._limits.check_answer(stop - start, len(table.columns), "Lower `limit`")
        next_cursor = str(stop) if stop < table.n_rows else None
        return Page(items=rows_between(table, start, stop), next_cursor=next_cursor)

    def ask_classifier(
        self, operation: Operation[Any, Made], classifier_id: str, request: Request
    ) -> Made:
        classifier = self._catalogue.load(CLASSIFIER, classifier_id)
        answer = operation.run(request, Context(self._limits), classifier=classifier)
        assert not isinstance(answer, SplitWork)
        return answer

    def predictor(self, classifier_id: str, request: PredictionRequest) -> Predictor:
        classifier, dataset = self._catalogue.load(CLASSIFIER, classifier_id), None
        if request.dataset_id is not None:
            dataset = self._catalogue.load(DATASET, request.dataset_id, "/dataset_id")
        return Predictor(request, self._limits, classifier, dataset)

    def predict(self, classifier_id: str, request: PredictionRequest) -> Predictions:
        predictor = self.predictor(classifier_id, request)
        cure = "Ask for CSV with `Accept: text/csv`, which is streamed"
        self._limits.check_answer(*predictor.shape, cure)
        return predictor.whole()
