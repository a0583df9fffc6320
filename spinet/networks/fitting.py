"""From a table to a network, by any model."""

from dataclasses import replace
from typing import Any

import numpy as np

from spinet.core.limits import Limits
from spinet.core.notices import Notice
from spinet.core.operation import Context, Operation
from spinet.data.prepare.items import Items, select_items
from spinet.data.prepare.labels import LabelRequest, label_columns
from spinet.data.table import Table
from spinet.networks.editing import groups_in_order, with_groups
from spinet.networks.fitted import FittedNetwork, Origin
from spinet.networks.model import CodedRows
from spinet.networks.recoded import record_coding, rows_with_blanks
from spinet.networks.registry import model_for
from spinet.networks.request import Groups, NetworkRequest


def _check(request: NetworkRequest, context: Context, dataset: Table) -> None:
    request.check_fields()
    items, coded = _coded_items(request, dataset, context.limits)
    model_for(request.method).check(coded.rows, request.settings())
    _groups_of_items(request.groups, items)


def _run(request: NetworkRequest, context: Context, dataset: Table) -> FittedNetwork:
    items, coded = _coded_items(request, dataset, context.limits)
    rows, settings = coded.rows, request.settings()
    estimate = model_for(request.method).estimate(rows, items.names, settings, context.threads)
    graph = {
        "n_rows": len(rows),
        "n_rows_dropped": len(coded.kept) - len(rows),
        "n_missing": coded.n_missing,
        "settings": request.as_recorded(),
    }
    used = items.selected.copy()
    used[items.selected] = coded.kept
    network = replace(
        FittedNetwork.of(items.names, estimate, graph),
        notices=[*items.table.notices, *items.notices, *coded.notices, *estimate.notices],
        origin=Origin(dataset.dataset_id, np.packbits(used), rows, settings, dataset.fingerprint),
        table=dataset,
    ).with_nodes({column.name: {"wording": column.label} for column in items.columns})
    if coded.columns and (items.recode or not request.labels):  # other labels arrive coded
        network = _with_coding(network, items, coded)
    return with_groups(network, _groups_of_items(request.groups, items), context.limits)


def _with_coding(network: FittedNetwork, items: Items, coded: CodedRows[Any]) -> FittedNetwork:
    records = record_coding(items, coded.columns)
    n_discarded = 0
    if any(record.n_discarded for record in records):
        n_discarded = int(np.sum(~coded.kept & ~rows_with_blanks(items, coded.columns)))
    message = (
        f"{n_discarded} of the dropped rows were complete, but had an answer that the coding does "
        "not list."
    )
    return replace(
        network,
        graph=network.graph.model_copy(update={"n_rows_discarded": n_discarded}),
        notices=network.notices + ([Notice("answers-discarded", message)] if n_discarded else []),
    ).with_nodes({name: {"recoded": own} for name, own in zip(items.names, records, strict=True)})


def _groups_of_items(groups: Groups | None, items: Items) -> Groups | None:
    """A codebook may also list columns that are no nodes."""
    if not isinstance(groups, dict):
        return groups
    columns = items.table.select(groups, "/groups")
    by_column = {own.name: group for own, group in zip(columns, groups.values(), strict=True)}
    return dict(zip(items.names, groups_in_order(items.names, by_column), strict=True))


def _coded_items(
    request: NetworkRequest, table: Table, limits: Limits
) -> tuple[Items, CodedRows[Any]]:
    columns = request.columns
    if request.labels:
        table, columns = _labels_as_items(table, request, limits)
    model = model_for(request.method)
    items = select_items(
        table,
        columns,
        request.exclude or [],
        request.where,
        request.recode,
        numbers=model.takes_numbers,
    )
    if model.takes_numbers or request.missing == "impute":  # these make a sparse file dense
        n_cells, cure = items.table.n_rows * len(items.names), "Name fewer in `columns`"
        limits.check_work("max_cells", n_cells, "The items have {} cells", cure)
    coded = model.code(items, request.missing)
    limits.check_work(
        "max_nodes", len(items.names), "The network would have {} nodes", "Name fewer in `columns`"
    )
    return items, coded


def _labels_as_items(
    table: Table, request: NetworkRequest, limits: Limits
) -> tuple[Table, list[str]]:
    """A table of the labels and of what `where` needs, and their names."""
    named = request.labels if isinstance(request.labels, list) else None
    wanted = LabelRequest(named, request.tag_separator, request.recode or {})
    source, labels, notices = label_columns(table, wanted, limits)
    if request.recode and not source.separator:  # coded later, as a median is of the selected rows
        return table, source.columns
    names = [label.name for label in labels]
    filters = [c for name in request.where or {} if (c := table.find(name)) and c.name not in names]
    return Table(labels + filters, notices=table.notices + notices), names


FIT_NETWORK: Operation[NetworkRequest, FittedNetwork] = Operation(
    name="network",
    collection="networks",
    request=NetworkRequest,
    inputs={"dataset": "dataset"},
    check=_check,
    run=_run,
)
