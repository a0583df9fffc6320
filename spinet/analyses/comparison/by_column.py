"""Compare two groups of one network's rows. They were coded together, so they are coded alike."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from spinet.analyses.comparison.groups import name_of_rows
from spinet.analyses.comparison.method import check_groups, run
from spinet.analyses.comparison.schema import ColumnComparisonRequest, Comparison
from spinet.compute.tasks import SplitWork
from spinet.core.arrays import Flags
from spinet.core.errors import InvalidInputError, counted, listing, quoted
from spinet.core.notices import Notice
from spinet.core.operation import ONE_NETWORK, Context, Operation
from spinet.data.table import Column, Table
from spinet.data.table.values import as_given
from spinet.maths.settings import MIN_ROWS
from spinet.networks.calibration import CALIBRATE, CalibrationRequest
from spinet.networks.fitted import FittedNetwork
from spinet.plan.non_answers import NonAnswers
from spinet.plan.recode import Given
from spinet.plan.where import Condition, Range, select_rows

_CONDITION: TypeAdapter[Condition] = TypeAdapter(Condition)
_KEPT = {
    "kind",
    "x",
    "y",
    "label",
    "wording",
    "group",
    "recoded",
}  # of a node, in each group's network


@dataclass(frozen=True)
class Compared:
    view: Comparison
    networks: tuple[FittedNetwork, FittedNetwork]  # of all rows of each group


def _check(request: ColumnComparisonRequest, context: Context, network: FittedNetwork) -> None:
    groups, _ = _split(request, network)
    check_groups(request, context, *groups)


def _run(
    request: ColumnComparisonRequest, context: Context, network: FittedNetwork
) -> SplitWork[Compared]:
    groups, notices = _split(request, network)
    a, b = (_estimated(group, context) for group in groups)
    for group in a, b:
        warnings = (notice for notice in group.notices if notice.severity == "warning")
        notices += [replace(n, message=f"For {group.name}: {n.message}") for n in warnings]
    lean = replace(a, table=None), replace(b, table=None)  # so that no task carries the dataset
    return run(request, context, a, b).then(partial(_with_networks, lean, notices))


def _with_networks(
    networks: tuple[FittedNetwork, FittedNetwork], notices: list[Notice], test: Comparison
) -> Compared:
    return Compared(test.model_copy(update={"notices": notices + test.notices}), networks)


def _split(
    request: ColumnComparisonRequest, network: FittedNetwork
) -> tuple[list[FittedNetwork], list[Notice]]:
    """Copy the network for each group, with that group's rows. `_estimated` then fits them."""
    origin = network.require_origin("A comparison")
    assert network.table  # the operation asks for it
    used = np.unpackbits(origin.used, count=network.table.n_rows).astype(bool)
    (whole,) = network.table.select([request.by], "/by")
    non_answers = NonAnswers.of([whole])
    non_answers.override(network.table, network.graph.settings.get("missing_values", {}))
    non_answers.keep(whole, [v for group in request.values or [] for v in _named_values(group)])
    by_alone = Table([non_answers.removed_from(whole)]).take(used)
    (column,) = by_alone.columns
    conditions = request.values or _both_values(column)
    chosen, notices = _rows_of_groups(by_alone, conditions)
    if column.name in network.names:
        network = _without_node(network, column.name)
        message = f"{quoted(column.name)} tells the groups apart, so it is no node of theirs."
        notices.append(Notice("grouping-node-left-out", message))
    groups = [_of_rows(network, column, *group) for group in zip(conditions, chosen, strict=True)]
    return groups, notices


def _named_values(condition: Condition) -> list[Given]:
    if isinstance(condition, Range):
        return []
    return condition if isinstance(condition, list) else [condition]


def _both_values(column: Column) -> list[Condition]:
    if column.n_levels != 2:
        values = listing(column.levels) or "no values"
        raise InvalidInputError(
            f"In the network's rows, {quoted(column.name)} has {values}. "
            "Name two groups in `values` (in a command, --group A --group B), or another column.",
            "/values" if column.n_levels > 2 else "/by",
        ).as_case("not-two-groups", column=column.name)
    return list(map(as_given, column.levels))


def _rows_of_groups(table: Table, conditions: list[Condition]) -> tuple[list[Flags], list[Notice]]:
    chosen, name = [], table.names[0]
    for at, condition in enumerate(conditions):
        try:
            kept, _ = select_rows(table, {name: condition}, {name: []})
        except InvalidInputError as error:
            raise InvalidInputError(str(error), f"/values/{at}") from None
        if kept.sum() < MIN_ROWS:
            message = f"A group has {counted(kept.sum(), 'row')}, and a network needs {MIN_ROWS}."
            raise InvalidInputError(f"{message} Join it with another value.", f"/values/{at}")
        chosen.append(kept)
    if n_shared := np.sum(chosen[0] & chosen[1]):
        message = f"{n_shared} rows are in both groups. Name values that do not overlap."
        raise InvalidInputError(message, "/values")
    n_neither = int(np.sum(~chosen[0] & ~chosen[1]))
    message = f"{n_neither} of the network's {table.n_rows} rows are in neither group."
    return chosen, [Notice("rows-in-neither-group", message)] if n_neither else []


def _without_node(network: FittedNetwork, name: str) -> FittedNetwork:
    origin, others = network.require_origin("A comparison"), [n for n in network.names if n != name]
    if len(others) < 2:
        message = f"Without {quoted(name)}, only one node is left. Compare by another column."
        raise InvalidInputError(message, "/by")
    order = network.positions(others, "/by")
    origin = replace(origin, rows=origin.rows.with_columns(order))
    return replace(network, nodes=[network.nodes[j] for j in order], origin=origin)


def _of_rows(
    network: FittedNetwork, column: Column, condition: Condition, kept: Flags
) -> FittedNetwork:
    origin = network.require_origin("A comparison")
    used = np.unpackbits(origin.used)
    used[used == 1] = kept
    given = _CONDITION.dump_python(condition, mode="json", exclude_none=True)
    shown = given if isinstance(given, list | dict) else column.value_labels.get(given, given)
    settings = network.graph.settings
    where = settings.get("where", {}) | {column.name: given}
    return replace(
        network,
        name=name_of_rows({column.name: shown}),
        graph=network.graph.model_copy(update={"settings": settings | {"where": where}}),
        origin=replace(
            origin,
            rows=origin.rows.take(kept),
            design=origin.design.take(kept),
            used=np.packbits(used),
        ),
    )


def _estimated(group: FittedNetwork, context: Context) -> FittedNetwork:
    origin = group.require_origin("A comparison")
    rows, threads = origin.rows, context.threads
    estimate = group.model.estimate(rows, origin.design, group.names, origin.settings, threads)
    n_answers = np.sum(estimate.node_fields.get("n_answered", np.prod(rows.shape)))
    graph: dict[str, Any] = {"n_rows": len(rows), "n_missing": int(np.prod(rows.shape) - n_answers)}
    graph |= group.graph.model_dump(include={"settings", "selected_by_id"})
    network = replace(
        FittedNetwork.of(group.names, estimate, graph, origin.design),
        origin=origin,
        table=group.table,
        name=group.name,
    ).with_nodes({node.id: {name: getattr(node, name) for name in _KEPT} for node in group.nodes})
    if not (calibration := group.graph.calibration):
        return network
    calibrated = CALIBRATE.run(CalibrationRequest(seed=calibration.seed), context, network)
    assert isinstance(calibrated, FittedNetwork)
    return calibrated


COMPARE_BY_COLUMN: Operation[ColumnComparisonRequest, Compared] = Operation(
    name="column_comparison",
    called="compare",
    collection="comparisons",
    request=ColumnComparisonRequest,
    inputs=ONE_NETWORK,
    reads_dataset=lambda request: True,
    check=_check,
    run=_run,
)
