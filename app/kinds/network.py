"""The job that estimates a network."""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from app.kinds.base import Context, JobKind, Need, NewObject, Request, example
from app.kinds.dataset import DATASET
from app.kinds.network_object import NETWORK, NamedModel, Origin, network_product
from spinet.core.limits import Limits
from spinet.core.notices import Notice
from spinet.data.prepare.items import select_items
from spinet.data.prepare.labels import label_columns
from spinet.data.prepare.recode import Given, Recode
from spinet.data.table import Table
from spinet.networks.ising.elasso import Rule
from spinet.networks.ising.estimation import FitSettings, Method, check_data, estimate
from spinet.networks.ising.missing import drop_incomplete_rows

Gamma = Annotated[float, Field(ge=0, le=1000, description="Higher values give fewer edges.")]


class NetworkRequest(Request):
    model_config = example(dataset_id="3f2a9c1e7b5d4068", gamma=0.25, rule="and")

    dataset_id: str
    columns: list[str] | None = Field(None, description="The nodes. By default, every item.")
    labels: Literal[True] | Annotated[list[str], Field(min_length=1)] | None = Field(
        None,
        description="Makes the labels of a training set the nodes: true for the file's own, or "
        "their columns, or one column of tags.",
    )
    tag_separator: str | None = Field(None, min_length=1)
    exclude: list[str] | None = None
    where: dict[str, Given | list[Given]] | None = Field(
        None, description="Keeps the rows with these values, and leaves those columns out."
    )
    recode: dict[str, Recode] | None = Field(None, description='By column, or "*" for all others.')
    missing: Literal["listwise", "error"] = "listwise"
    method: Method = Field("elasso", description="`refit` finds more edges, and shrinks less.")
    gamma: Gamma = 0.25
    rule: Rule = "and"
    min_sum: int | None = Field(None, ge=0, description="The sum score that rows were selected on.")
    lambda_min: float | None = Field(None, ge=0)

    @model_validator(mode="after")
    def _one_source_of_nodes(self) -> Self:
        if self.labels and self.columns is not None:
            raise ValueError("give columns or labels, not both")
        if self.tag_separator and not self.labels:
            raise ValueError("tag_separator needs `labels` to name one column of tags")
        return self

    def settings(self) -> FitSettings:
        return FitSettings(self.gamma, self.rule, self.min_sum, self.lambda_min, self.method)


@dataclass(frozen=True)
class _Sample:
    names: list[str]
    origin: Origin
    n_dropped: int
    notices: list[Notice]


def _sample(request: NetworkRequest, context: Context) -> _Sample:
    table, columns = context.inputs["dataset_id"], request.columns
    if request.labels:
        table, columns = _labels_as_items(table, request, context.limits)
    items = select_items(table, columns, request.exclude or [], request.where, request.recode)
    context.limits.check_work(
        "max_nodes", len(items.names), "The network would have {} nodes", "Name fewer in `columns`"
    )
    rows, complete, notices = drop_incomplete_rows(
        items.matrix, items.names, refuse=request.missing == "error"
    )
    used = items.selected.copy()
    used[items.selected] = complete
    origin = Origin(request.dataset_id, np.packbits(used), rows, request.settings())
    n_dropped = len(complete) - len(rows)
    return _Sample(items.names, origin, n_dropped, [*table.notices, *items.notices, *notices])


def _labels_as_items(
    table: Table, request: NetworkRequest, limits: Limits
) -> tuple[Table, list[str]]:
    """A table of the labels and of what `where` needs, and the labels' names."""
    named = request.labels if isinstance(request.labels, list) else None
    _, labels, notices = label_columns(table, named, request.tag_separator, limits)
    names = [label.name for label in labels]
    filters = [c for name in request.where or {} if (c := table.find(name)) and c.name not in names]
    return Table(labels + filters, notices=table.notices + notices), names


def _check(request: NetworkRequest, context: Context) -> NetworkRequest:
    check_data(_sample(request, context).origin.rows, request.settings())
    return request


def _run(request: NetworkRequest, context: Context) -> NewObject:
    sample = _sample(request, context)
    fit = estimate(sample.origin.rows, sample.names, request.settings(), context.threads)
    graph = {
        "dataset_id": request.dataset_id,
        "n_rows": len(sample.origin.rows),
        "n_rows_dropped": sample.n_dropped,
        "settings": request.model_dump(mode="json", exclude={"dataset_id"}, exclude_none=True),
    }
    network = NamedModel(sample.names, fit.model, sample.origin)
    return network_product(network, graph, sample.notices + fit.notices, fit)


NETWORK_JOB = JobKind(
    result=NETWORK,
    parameters=NetworkRequest,
    needs=lambda request: [Need("dataset_id", DATASET.name, request.dataset_id)],
    check=_check,
    run=_run,
)
