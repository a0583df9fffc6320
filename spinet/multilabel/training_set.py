"""Features and labels from a table."""

from dataclasses import dataclass, replace

from spinet.core.arrays import Flags
from spinet.core.errors import InvalidInputError
from spinet.core.limits import Limits
from spinet.core.notices import Notice
from spinet.data.features.embedding import check_installed
from spinet.data.features.selection import select_features
from spinet.data.features.text import Text
from spinet.data.prepare.declared_missing import DeclaredMissing
from spinet.data.prepare.labels import LabelSource, select_labels
from spinet.data.prepare.unlabelled import (
    dropping_unlabelled,
    notices_after_dropping,
    warning_of_unlabelled,
)
from spinet.data.table import Table
from spinet.multilabel.request import TrainingFields
from spinet.multilabel.settings import MethodSettings


@dataclass(frozen=True)
class TrainingSet:
    dataset_id: str
    fingerprint: str
    features: Table
    labels: Flags  # (N, K)
    label_names: list[str]
    label_source: LabelSource
    declared_missing: DeclaredMissing
    notices: list[Notice]

    @staticmethod
    def of(table: Table, fields: TrainingFields, limits: Limits) -> "TrainingSet":
        cure = "Train on a sample"
        limits.check_work("max_training_rows", table.n_rows, "There are {} rows", cure)
        labels = select_labels(table, fields.label_request(), limits)
        labels = (
            dropping_unlabelled(labels)
            if fields.unlabelled == "drop"
            else warning_of_unlabelled(labels)
        )
        rows = table.take(labels.known)
        features, notices = select_features(
            rows, fields.features, fields.exclude or [], labels.source.columns
        )
        return TrainingSet(
            table.dataset_id,
            table.fingerprint,
            Table(features, lines=rows.line_numbers),
            labels.present,
            labels.names,
            labels.source,
            DeclaredMissing.of(table),
            table.notices + labels.notices + notices,
        )

    def for_method(self, settings: MethodSettings) -> "TrainingSet":
        """The rows that it learns from."""
        if settings.embeddings:
            check_installed()
            if not any(map(Text.suits, self.features.columns)):
                message = (
                    "No feature is a text, so there is nothing to embed. Leave embeddings out."
                )
                raise InvalidInputError(message, "/embeddings")
        return self.with_labels() if settings.unlabelled == "drop" else self

    def with_labels(self) -> "TrainingSet":
        if not self.labels.any():
            raise InvalidInputError(
                'No row has a label. Set unlabelled to "keep".', "/unlabelled"
            ).as_case("no-labelled-rows")
        has_one = self.labels.sum(axis=1) > 0
        return replace(self.take(has_one), notices=notices_after_dropping(self.notices, has_one))

    def take(self, kept: Flags) -> "TrainingSet":
        return replace(self, features=self.features.take(kept), labels=self.labels[kept])
