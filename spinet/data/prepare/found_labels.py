"""The labels that a training would learn, for a look beforehand."""

from pydantic import BaseModel, Field

from spinet.core.limits import Limits
from spinet.core.schema import WithNotices, example
from spinet.data.prepare.labels import LabelRequest, select_labels
from spinet.data.prepare.tag_separators import NO_SEPARATOR
from spinet.data.table import Table


class FoundLabel(BaseModel):
    name: str
    n_rows: int


class FoundLabels(WithNotices):
    model_config = example(
        notices=[], labels=[{"name": "rock", "n_rows": 150}], tag_separator="|", n_unlabelled=12
    )

    labels: list[FoundLabel]
    tag_separator: str | None = Field(description="Null unless cells were split at one.")
    n_unlabelled: int = Field(description="The rows that have none of the labels.")


def find_labels(table: Table, request: LabelRequest, limits: Limits) -> FoundLabels:
    found = select_labels(table, request, limits)
    counts, separator = found.present.sum(axis=0).tolist(), found.source.separator
    return FoundLabels(
        labels=[
            FoundLabel(name=name, n_rows=count)
            for name, count in zip(found.names, counts, strict=True)
        ],
        tag_separator=None if separator == NO_SEPARATOR else separator,
        n_unlabelled=int((~found.present.any(axis=1)).sum()),
        notices=found.notices,
    )
