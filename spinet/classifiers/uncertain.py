"""The rows of a dataset that are most worth labelling next."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field

from spinet.classifiers.fitted import FittedClassifier
from spinet.classifiers.prediction import LABEL_SEPARATOR
from spinet.compute.threads import stop_if_interrupted
from spinet.core.errors import counted
from spinet.core.notices import Notice
from spinet.core.operation import Context, Operation
from spinet.core.schema import Concluding, Request, WithNotices, example
from spinet.data.table import Table
from spinet.maths.multilabel.doubts import closest_calls, in_turns
from spinet.maths.multilabel.rows import row_keys
from spinet.output.charts import bar_chart
from spinet.output.presentation import Presentation

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class UncertainRequest(Request):
    limit: int = Field(50, ge=1, le=10_000, description="How many to list.")
    keep: list[str] | None = Field(
        None, description="Columns to copy into the answer, such as an ID or the text."
    )


class UncertainRow(BaseModel):
    line: int = Field(description="In the dataset's file.")
    label: str = Field(description="The one that the classifier is least sure about.")
    probability: float | None = Field(description="Of that label, where the classifier has any.")
    predictions: list[str]
    kept: dict[str, int | float | str | None] = Field(description="Its columns of `keep`.")


class Uncertain(WithNotices, Concluding):
    model_config = example(
        rows=[{"line": 17, "label": "rock", "probability": 0.4, "predictions": [], "kept": {}}],
        notices=[],
    )

    rows: list[UncertainRow] = Field(description="The most useful first. Copies are listed once.")

    def conclude(self) -> str:
        if not self.rows:
            return "The classifier was trained on all of these rows."
        rows, line = counted(len(self.rows), "row"), self.rows[0].line
        return f"Label {rows} next, beginning with line {line}."


def _run(
    request: UncertainRequest, context: Context, classifier: FittedClassifier, dataset: Table
) -> Uncertain:
    trained, model = classifier.trained, classifier.trained.model
    columns, notices = trained.inputs(dataset, "/dataset_id")
    kept = {c.name: c.as_they_came() for c in dataset.select(request.keep or [], "/keep")}
    parts = []
    for features in trained.preparation.encode_in_parts(columns):
        stop_if_interrupted()
        calls = closest_calls(model.decide, model.scores(features))
        parts.append((row_keys(features), trained.has_seen(features), *calls))
    keys, is_seen, labels, margins = map(np.concatenate, zip(*parts, strict=True))
    if is_seen.any():
        message = f"This leaves out {counted(int(is_seen.sum()), 'row')} of the training set."
        notices.append(Notice("training-rows-skipped", message))

    new = np.setdiff1d(np.unique(keys, return_index=True)[1], np.flatnonzero(is_seen))
    best = new[in_turns(labels[new], margins[new])[: request.limit]]
    if not len(best):
        return Uncertain(rows=[], notices=notices)
    listed = Table(columns).take(np.isin(np.arange(dataset.n_rows), best)).columns
    scores = model.scores(trained.preparation.encode(listed))[np.argsort(np.argsort(best))]
    chances, predicted = model.calibrate(scores) if model.calibrate else None, model.decide(scores)
    lines = dataset.line_numbers
    rows = [
        UncertainRow(
            line=lines[row],
            label=trained.labels[labels[row]],
            probability=None if chances is None else chances[at, labels[row]],
            predictions=[trained.labels[j] for j in np.flatnonzero(predicted[at])],
            kept={name: cells[row] for name, cells in kept.items()},
        )
        for at, row in enumerate(best.tolist())
    ]
    return Uncertain(rows=rows, notices=notices)


def _table(uncertain: Uncertain) -> pd.DataFrame:
    kept = list(uncertain.rows[0].kept) if uncertain.rows else []
    rows = [
        [r.line, *r.kept.values(), r.label, r.probability, LABEL_SEPARATOR.join(r.predictions)]
        for r in uncertain.rows
    ]
    return pd.DataFrame(rows, columns=["line", *kept, "label", "probability", "predictions"])


def _figure(uncertain: Uncertain) -> Figure:
    counts = Counter(row.label for row in uncertain.rows)
    return bar_chart(list(counts), list(counts.values()), "Rows to label")


UNCERTAIN: Operation[UncertainRequest, Uncertain] = Operation(
    name="uncertain",
    request=UncertainRequest,
    inputs={"classifier": "classifier", "dataset": "dataset"},
    run=_run,
)
UNCERTAIN_PRESENTATION: Presentation[Uncertain] = Presentation(table=_table, figure=_figure)
