"""The job that estimates a network."""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator
from scipy import sparse

from app.ising.elasso import ElassoSettings, Rule, check_data, estimate
from app.ising.missing import drop_incomplete_rows
from app.kinds.base import Context, JobKind, Need, Product, Request, example
from app.kinds.dataset import DATASET
from app.kinds.network_object import NETWORK, network_product
from app.notices import Notice
from app.prepare.items import select_items
from app.prepare.labels import label_columns
from app.prepare.recode import Given, Recode
from app.settings import Limits
from app.table import Table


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
    method: Literal["elasso"] = "elasso"
    gamma: float = Field(0.25, ge=0, le=1000, description="Higher values give fewer edges.")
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

    def elasso(self) -> ElassoSettings:
        return ElassoSettings(self.gamma, self.rule, self.min_sum, self.lambda_min)


@dataclass(frozen=True)
class _Sample:
    names: list[str]
    ones: sparse.csr_array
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
    ones, notices = drop_incomplete_rows(
        items.matrix, items.names, refuse=request.missing == "error"
    )
    n_dropped = items.matrix.shape[0] - ones.shape[0]
    return _Sample(items.names, ones, n_dropped, [*table.notices, *items.notices, *notices])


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
    check_data(_sample(request, context).ones, request.elasso())
    return request


def _run(request: NetworkRequest, context: Context) -> Product:
    sample, crew = _sample(request, context), context.crew
    fit = estimate(sample.ones, sample.names, request.elasso(), crew.n_threads, crew.progress)
    graph = {
        "dataset_id": request.dataset_id,
        "n_rows": sample.ones.shape[0],
        "n_rows_dropped": sample.n_dropped,
        "settings": request.model_dump(mode="json", exclude={"dataset_id"}, exclude_none=True),
    }
    return network_product(sample.names, fit, graph, sample.notices + fit.notices)


NETWORK_JOB = JobKind(
    result=NETWORK,
    parameters=NetworkRequest,
    needs=lambda request: [Need("dataset_id", DATASET.name, request.dataset_id)],
    check=_check,
    run=_run,
)
