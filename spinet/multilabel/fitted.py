"""A classifier in memory, and its stored form."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from spinet.core.archive import Archive
from spinet.core.errors import InvalidInputError
from spinet.core.notices import Notice
from spinet.data.features.preparation import Preparation
from spinet.data.features.registry import STORED_CLASSES
from spinet.data.prepare.declared_missing import DeclaredMissing
from spinet.data.prepare.labels import LabelSource
from spinet.data.table import Column, Table
from spinet.multilabel.examples import Examples
from spinet.multilabel.model import Model
from spinet.multilabel.parts import FORMER_NAMES, MODEL_PARTS
from spinet.multilabel.quality import Quality
from spinet.multilabel.review import Review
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
    review: Review | None = None
    examples: Examples | None = None

    def inputs(self, table: Table, pointer: str) -> tuple[list[Column], list[Notice]]:
        """The features' columns. `pointer` is the request's field that the table came from."""
        table = self.declared_missing.applied_to(table, self.preparation.names)
        columns = table.match(self.preparation.names, pointer)
        return columns, table.notices + self.preparation.notices(columns, training=False)


_ARCHIVE = Archive(
    TrainedClassifier,
    DeclaredMissing,
    LabelSource,
    Preparation,
    Review,
    Examples,
    *STORED_CLASSES,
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

    def require_review(self, purpose: str) -> tuple[Review, Quality]:
        if self.trained.review is None or self.view.quality is None:
            raise InvalidInputError(
                f"This classifier has no {purpose}, as it is from the first release or from only "
                "two rows. Train it again."
            )
        return self.trained.review, self.view.quality
