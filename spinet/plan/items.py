"""The plan of a network: its items, their coding, and the rows that it is estimated from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from spinet.core.arrays import Flags
from spinet.core.errors import InvalidInputError, listing
from spinet.core.limits import Limits
from spinet.core.notices import Notice
from spinet.data.table import Column, Table
from spinet.data.table.values import as_given
from spinet.maths.design import Design
from spinet.maths.settings import Missing
from spinet.plan.advice import refuse_unclear
from spinet.plan.coding import CodedColumn
from spinet.plan.fields import ItemFields
from spinet.plan.item_roles import ItemRoles, Naming, assign_roles
from spinet.plan.kinds import code_ratings, code_yes_no
from spinet.plan.labels import (
    LabelRequest,
    dropping_unlabelled,
    label_sources,
    notices_after_dropping,
    select_labels,
)
from spinet.plan.missing import KeptRows, keep_rows
from spinet.plan.non_answers import NonAnswers
from spinet.plan.recode import Recode, rules_by_column
from spinet.plan.roles import ColumnRoles
from spinet.plan.schema import PlanView
from spinet.plan.tools import without_previews
from spinet.plan.where import select_rows


class Demands(NamedTuple):
    """What a method asks of its items."""

    takes_numbers: bool  # If not, every item must be yes/no.
    missing: Missing
    with_gaps: Missing  # The value of `missing` with which the method uses incomplete rows.


@dataclass(frozen=True)
class NetworkPlan:
    roles: ColumnRoles
    items: list[CodedColumn]  # in the rows that are selected
    used: Flags  # by row of the table: it is selected and kept
    rows: KeptRows  # of the selected ones
    design: Design  # of the rows that are used
    cluster: Column | None  # the column behind the design's clusters
    non_answers: NonAnswers
    notices: list[Notice]

    @property
    def names(self) -> list[str]:
        return [item.name for item in self.items]

    def describe(self, method: str) -> PlanView:
        details: dict[str, dict[str, Any]] = {
            column.name: {"kind": "tags"} for column in self.roles.having("label")
        }
        for column in self.roles.having("covariate"):
            codes = self.non_answers.of_column(column)
            details[column.name] = {"missing_values": list(map(as_given, codes))}
        details |= {item.name: item.details() for item in self.items}
        return PlanView(
            n_rows=self.design.n_rows,
            method=method,
            columns=self.roles.describe(details),
            notices=self.notices,
        )


def plan_items(
    table: Table, fields: ItemFields, demands: Demands, limits: Limits, grouped: Sequence[str] = ()
) -> NetworkPlan:
    """`grouped` are the columns that the request puts into groups of nodes."""
    naming, given_codes = Naming(fields.columns, (), grouped), fields.missing_values or {}
    labelled = _labelled_rows(table, fields, limits) if fields.unlabelled == "drop" else None
    if fields.labels:
        table, naming = _labels_as_columns(table, fields, limits)
    selected, selection_notices = select_rows(table, fields.where or {}, given_codes)
    selected, preview_notices = without_previews(table, selected, fields.where or {})
    if labelled is not None:
        selection_notices = notices_after_dropping(selection_notices, labelled[selected])
        selected = selected & labelled
    chosen = assign_roles(table, selected, fields, naming, takes_numbers=demands.takes_numbers)
    _check_size(chosen, limits)

    covariates, rules = chosen.design.covariates, fields.recode or {}
    non_answers = NonAnswers.of([*chosen.items, *covariates], chosen.batteries)
    non_answers.override(table, given_codes)
    for column, rule in rules_by_column(table, chosen.items, rules).items():
        non_answers.keep(column, rule.named_values)
    of_design = replace(chosen.design, covariates=list(map(non_answers.removed_from, covariates)))

    selected, weight_notices = of_design.weighted_rows(selected)
    part = table.take(selected)
    columns = part.match([column.name for column in chosen.items], "/columns")
    items, coding_notices = _code_items(part, columns, non_answers, rules, demands)
    rows = keep_rows(items, demands.missing, demands.with_gaps)
    if demands.takes_numbers or rows.n_missing:  # These make a sparse file dense.
        n_cells = part.n_rows * len(items)
        limits.check_work(
            "max_cells", n_cells, "The items have {} cells", "Name fewer in `columns`"
        )

    used = selected.copy()
    used[selected] = rows.kept
    design, design_notices = of_design.design(used)
    notices = [
        *table.notices,
        *selection_notices,
        *preview_notices,
        *chosen.roles.notices,
        *weight_notices,
        *non_answers.notices(
            columns + part.match([c.name for c in covariates], "/covariates"), part
        ),
        *coding_notices,
        *rows.notices,
        *design_notices,
    ]
    cluster = of_design.cluster if design.clusters is not None else None
    return NetworkPlan(chosen.roles, items, used, rows, design, cluster, non_answers, notices)


def _code_items(
    table: Table,
    columns: list[Column],
    non_answers: NonAnswers,
    rules: Mapping[str, Recode],
    demands: Demands,
) -> tuple[list[CodedColumn], list[Notice]]:
    answers = list(map(non_answers.removed_from, columns))
    if demands.takes_numbers:
        items, notices = code_ratings(table, answers, rules)
    else:
        items, notices = code_yes_no(table, answers, rules, partial(refuse_unclear, table, answers))
    both = zip(items, columns, strict=True)
    return [item.as_part_of(column) for item, column in both], notices


def _label_request(fields: ItemFields) -> LabelRequest:
    named = fields.labels if isinstance(fields.labels, list) else None
    return LabelRequest(named, fields.tag_separator, fields.recode or {})


def _labelled_rows(table: Table, fields: ItemFields, limits: Limits) -> Flags:
    """A row in which a label is missing stays, since the fit deals with its gaps."""
    labels = select_labels(table, _label_request(fields), limits)
    labelled: Flags = dropping_unlabelled(labels).known | ~labels.known
    return labelled


def _labels_as_columns(table: Table, fields: ItemFields, limits: Limits) -> tuple[Table, Naming]:
    """Return a table with a column for each label, and name those as the nodes."""
    sources, tags = label_sources(table, _label_request(fields), limits)
    if not tags:
        return table, Naming([column.name for column in sources], (), ())
    names = [tag.name for tag in tags.columns]
    taken = set(names)
    others = [column for column in table.columns if column.name not in taken]
    table = replace(table, columns=others + tags.columns, notices=table.notices + tags.notices)
    return table, Naming(names, [column for column in sources if column.name not in taken], ())


def _check_size(chosen: ItemRoles, limits: Limits) -> None:
    if (n_items := len(chosen.items)) < 2:
        raise InvalidInputError(
            "Name at least 2 columns in `columns`, or one that lists tags or ticked options in "
            f"`labels`. This leaves {n_items} of {listing(chosen.roles.table.names)}.",
            "/columns",
        ).as_case("too-few-columns")
    limits.check_work(
        "max_nodes", n_items, "The network would have {} nodes", "Name fewer in `columns`"
    )
