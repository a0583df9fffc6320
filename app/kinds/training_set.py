"""Features and labels from a dataset, for the jobs that train on them."""

from dataclasses import dataclass, replace

from pydantic import Field

from app.kinds.base import Request, Seeded
from spinet.core.arrays import Flags
from spinet.core.limits import Limits
from spinet.core.notices import Notice
from spinet.data.prepare.features import select_features
from spinet.data.prepare.labels import LabelSource, select_labels
from spinet.data.table import Table
from spinet.multilabel.settings import Method, MethodSettings, Preset


class TrainingFields(Seeded):
    dataset_id: str
    labels: list[str] | None = Field(
        None,
        min_length=1,
        description="Binary columns, or one of tags. By default, the file's own.",
    )
    tag_separator: str | None = Field(None, min_length=1)
    features: list[str] | None = None
    exclude: list[str] | None = None


class MethodFields(Request):
    method: Method = "gkl"
    preset: Preset = "auto"
    k: int | None = Field(None, ge=1, description="The size of a labelset.")
    n_models: int | None = Field(None, ge=1, description="The number of members.")
    ridge: float | None = Field(None, ge=0, le=1e12, description="The paper's B.")
    hypergraph: float | None = Field(None, ge=0, le=1e12, description="The paper's C.")

    def settings(self, seed: int | None) -> MethodSettings:
        return MethodSettings(seed=seed, **self.model_dump(include=set(MethodFields.model_fields)))


@dataclass(frozen=True)
class TrainingSet:
    dataset_id: str
    features: Table
    labels: Flags  # (N, K)
    label_names: list[str]
    label_source: LabelSource
    notices: list[Notice]

    @staticmethod
    def of(table: Table, fields: TrainingFields, limits: Limits) -> "TrainingSet":
        cure = "Train on a sample"
        limits.check_work("max_training_rows", table.n_rows, "There are {} rows", cure)
        labels = select_labels(table, fields.labels, fields.tag_separator, limits)
        rows = table.take(labels.known)
        features, notices = select_features(
            rows, fields.features, fields.exclude or [], labels.source.columns
        )
        return TrainingSet(
            fields.dataset_id,
            Table(features),
            labels.present,
            labels.names,
            labels.source,
            table.notices + labels.notices + notices,
        )

    def take(self, kept: Flags) -> "TrainingSet":
        return replace(self, features=self.features.take(kept), labels=self.labels[kept])
