"""Score a stored classifier on a dataset that has its labels."""

from dataclasses import dataclass, replace

import numpy as np

from spinet.classifiers.evaluation.outcomes import Outcome, compare
from spinet.classifiers.evaluation.schema import Evaluated, EvaluationView
from spinet.classifiers.fitted import TrainedClassifier
from spinet.core.arrays import Flags
from spinet.core.errors import InvalidInputError, listing
from spinet.core.limits import Limits
from spinet.core.notices import Notice
from spinet.data.table import Column, Table, same_data
from spinet.data.table.values import fold
from spinet.maths.multilabel.metrics import assess
from spinet.plan.labels import LabelRequest, Labels, dropping_unlabelled, select_labels
from spinet.plan.recode import Recode
from spinet.plan.training import TrainingFields


@dataclass(frozen=True)
class Scoring:
    classifier: TrainedClassifier
    columns: list[Column]
    scored: list[int]  # positions in the classifier's labels
    truth: Flags  # (N, len(scored))
    notices: list[Notice]

    @staticmethod
    def of(
        classifier: TrainedClassifier, table: Table, fields: TrainingFields, limits: Limits
    ) -> "Scoring":
        is_training_set = same_data(table, classifier)
        table = classifier.declared_missing.applied_to(table, classifier.label_source.columns)
        labels = _select_labels(classifier, table, fields, limits)
        if fields.unlabelled == "drop":
            labels = dropping_unlabelled(labels)
        rows = table.take(labels.known)
        columns, notices = classifier.inputs(rows, "/dataset_id")
        classifier.preparation.check(columns)
        found = _match(classifier.labels, labels.names)
        if not found:
            raise InvalidInputError(
                f"The classifier predicts {listing(classifier.labels)}, but the dataset's labels "
                f"are {listing(labels.names)}. Name the right columns in `labels`.",
                "/labels",
            ).as_case("other-labels", wanted=classifier.labels, found=labels.names)
        truth = np.zeros((len(labels.present), len(classifier.labels)), bool)
        truth[:, list(found)] = labels.present[:, list(found.values())]
        # Where rows list their labels, one that is never listed is absent, and not unknown.
        is_listed = labels.source.separator is not None or table.open_ended
        scored = list(range(len(classifier.labels))) if is_listed else list(found)

        notices += labels.notices
        for reason, names in {
            "the classifier does not know them": np.delete(labels.names, list(found.values())),
            "`labels` does not name them": np.delete(classifier.labels, scored),
        }.items():
            if len(names):
                message = f"These labels were not scored, as {reason}: {listing(list(names), 30)}."
                notices.append(Notice("labels-left-out", message, "warning"))
        if is_training_set:
            message = "The classifier was trained on this dataset, so these figures flatter it."
            notices.append(Notice("training-data", message, "warning"))
        return Scoring(classifier, columns, scored, truth[:, scored], notices)

    def evaluate(self) -> Evaluated:
        classifier, scored = self.classifier, self.scored
        scores = classifier.model.scores(classifier.preparation.encode(self.columns))
        predicted = classifier.model.decide(scores)
        assessment = assess(self.truth, scores[:, scored], predicted[:, scored])
        outcome = Outcome(assessment, classifier.settings, [])
        fields = compare([[outcome]], [classifier.labels[j] for j in scored], repeats=1)
        return Evaluated(EvaluationView(**fields, n_rows=len(self.truth), notices=self.notices))


def _select_labels(
    classifier: TrainedClassifier, table: Table, fields: TrainingFields, limits: Limits
) -> Labels:
    """By default, they are read as they were in training."""
    source, request = classifier.label_source, fields.label_request()
    if not (fields.labels or table.open_ended):
        request = LabelRequest(
            source.columns, fields.tag_separator or source.separator, request.recode
        )
    if not request.recode and request.names == source.columns:
        rules = {name: Recode.model_validate(rule) for name, rule in source.recode.items()}
        request = replace(request, recode=rules)
    return select_labels(table, replace(request, known_tags=classifier.labels), limits)


def _match(wanted: list[str], given: list[str]) -> dict[int, int]:
    """Map each position in `wanted` to that of the same name in `given`, in any letter case."""
    places = {fold(name): at for at, name in enumerate(given)}
    exact = {name: at for at, name in enumerate(given)}
    found = {j: exact.get(name, places.get(fold(name))) for j, name in enumerate(wanted)}
    return {j: at for j, at in found.items() if at is not None}
