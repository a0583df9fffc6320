"""A classifier in memory, and its stored form."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from scipy import sparse

from spinet.core.archive import Archive
from spinet.core.notices import Notice
from spinet.data.features.preparation import Preparation
from spinet.data.features.registry import FEATURE_KINDS
from spinet.data.prepare.declared_missing import DeclaredMissing
from spinet.data.prepare.labels import LabelSource
from spinet.data.table import Table
from spinet.multilabel.model import Model
from spinet.multilabel.parts import FORMER_NAMES, MODEL_PARTS
from spinet.multilabel.view import ClassifierView


@dataclass(frozen=True)
class TrainedClassifier:
    """What is stored beside the view."""

    labels: list[str]
    label_source: LabelSource
    preparation: Preparation
    model: Model
    dataset_id: str
    settings: dict[str, Any]
    fingerprint: str = ""  # of the training set
    declared_missing: DeclaredMissing = field(default_factory=DeclaredMissing)

    def encode(self, table: Table, pointer: str) -> tuple[sparse.csr_array, list[Notice]]:
        """`pointer` is the request's field that the table came from."""
        table = self.declared_missing.applied_to(table, self.preparation.names)
        columns = table.match(self.preparation.names, pointer)
        features = self.preparation.encode(columns)
        return features, table.notices + self.preparation.notices(columns, training=False)


_ARCHIVE = Archive(
    TrainedClassifier,
    DeclaredMissing,
    LabelSource,
    Preparation,
    *FEATURE_KINDS,
    *MODEL_PARTS,
    renamed=FORMER_NAMES,
)


@dataclass(frozen=True)
class FittedClassifier:
    view: ClassifierView
    trained: TrainedClassifier

    @staticmethod
    def load(view: Mapping[str, Any], payload: bytes) -> "FittedClassifier":
        return FittedClassifier(ClassifierView.model_validate(view), _ARCHIVE.load(payload))

    def dump(self) -> bytes:
        return _ARCHIVE.dump(self.trained)
