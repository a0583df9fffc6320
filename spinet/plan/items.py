"""The plan of a network: its items, their coding, and the rows that it is estimated from."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from spinet.core.arrays import Flags
from spinet.core.errors import InvalidInputError, listing
from spinet.core.limits import Limits
from spinet.core.notices import Notice
from spinet.core.schema import Request
from spinet.data.table import Column, Table
from spinet.maths.design import Design
from spinet.maths.settings import Missing
from spinet.plan.advice import refuse_unclear
from spinet.plan.coding import CodedColumn
from spinet.plan.kinds import code_ratings, code_yes_no
from spinet.plan.labels import LabelRequest, label_sources
from spinet.plan.missing import KeptRows, keep_rows
from spinet.plan.recode import Recode
from spinet.plan.roles import COMMENTS, DATES, EMPTY, IDS, UNIQUE_VALUES, ColumnRoles, tool_columns
from spinet.plan.schema import PlanView
from spinet.plan.where import Condition, select_rows


class ItemFields(Request):
    """The fields of a request that say which columns and rows to use, and how to code them."""

    columns: list[str] | None = Field(None, description="The nodes. By default, every item.")
    labels: Literal[True] | Annotated[list[str], Field(min_length=1)] | None = Field(
        None,
        description="Makes the labels of a training set the nodes: true for the file's own, or "
        "their columns, or one column of tags.",
    )
    tag_separator: str | None = Field(None, min_length=1, description="Found if left out.")
    exclude: list[str] | None = Field(None, description="Columns to leave out.")
    where: dict[str, Condition] | None = Field(
        None,
        description='Keeps the rows with a value, one of a list, or in a range such as {"at_least":'
        ' 18, "at_most": 65}. Those columns are left out.',
    )
    recode: dict[str, Recode] | None = Field(
        None,
        description='Which values count as 1, by column or with "*" for all others, as in '
        '{"*": {"at_least": 2}} or {"smokes": {"ones": ["daily"]}}. For `glasso`, also the order '
        'of ratings in words: {"*": {"order": ["never", "sometimes", "often"]}}.',
    )

    @model_validator(mode="after")
    def _one_source_of_nodes(self) -> Self:
        if self.labels and self.columns is not None:
            raise ValueError("give columns or labels, not both")
        if self.tag_separator and not self.labels:
            raise ValueError("tag_separator needs `labels` to name one column of tags")
        return self


class Demands(NamedTuple):
    """What a method asks of its items."""

    takes_numbers: bool  # If not, every item must be yes/no.
    missing: Missing
    with_gaps: Missing  # The value of `missing` with which the method uses incomplete rows.


@dataclass(frozen=True)
class NetworkPlan:
    roles: ColumnRoles
    items: list[CodedColumn]  # in the rows that `where` selects
    selected: Flags  # by row of the table
    rows: KeptRows  # of the selected ones
    design: Design  # of the rows that are kept
    notices: list[Notice]

    @property
    def names(self) -> list[str]:
        return [item.name for item in self.items]

    @property
    def used(self) -> Flags:
        """Flag the rows of the table that are selected and kept."""
        used = self.selected.copy()
        used[self.selected] = self.rows.kept
        return used

    def describe(self, method: str) -> PlanView:
        details = {column.name: {"kind": "tags"} for column in self.roles.having("label")}
        details |= {item.name: item.details() for item in self.items}
        return PlanView(
            n_rows=self.design.n_rows,
            method=method,
            columns=self.roles.describe(details),
            notices=self.notices,
        )


def plan_items(table: Table, fields: ItemFields, demands: Demands, limits: Limits) -> NetworkPlan:
    named, tag_column = fields.columns, None
    if fields.labels:
        table, named, tag_column = _labels_as_columns(table, fields, limits)
    selected, selection_notices = select_rows(table, fields.where or {})
    table = table.take(selected)

    roles = ColumnRoles(table)
    roles.assign_named(fields.where or {}, "where", "filter")
    roles.assign_named(fields.exclude or [], "exclude", "unused")
    if tag_column:
        roles.assign([tag_column], "label", "Each of its tags becomes a column.")
    columns = _choose_items(roles, named, fields, demands)
    _check_size(table, columns, demands, limits)

    rules = fields.recode or {}
    if demands.takes_numbers:
        items, coding_notices = code_ratings(table, columns, rules)
    else:
        refuse = partial(refuse_unclear, table, columns)
        items, coding_notices = code_yes_no(table, columns, rules, refuse)
    rows = keep_rows(items, demands.missing, demands.with_gaps)
    notices = [*table.notices, *selection_notices, *roles.notices, *coding_notices, *rows.notices]
    return NetworkPlan(roles, items, selected, rows, Design(int(rows.kept.sum())), notices)


def _labels_as_columns(
    table: Table, fields: ItemFields, limits: Limits
) -> tuple[Table, list[str], Column | None]:
    """Return a table with a column for each label, their names, and the column of tags if any."""
    named = fields.labels if isinstance(fields.labels, list) else None
    request = LabelRequest(named, fields.tag_separator, fields.recode or {})
    sources, tags = label_sources(table, request, limits)
    if not tags:
        return table, [column.name for column in sources], None
    names = [tag.name for tag in tags.columns]
    taken = set(names)
    others = [column for column in table.columns if column.name not in taken]
    table = replace(table, columns=others + tags.columns, notices=table.notices + tags.notices)
    return table, names, None if sources[0].name in taken else sources[0]


def _choose_items(
    roles: ColumnRoles, named: list[str] | None, fields: ItemFields, demands: Demands
) -> list[Column]:
    """Give a role to every column that has none yet, and return the items."""
    if named is not None:
        field = "labels" if fields.labels else "columns"
        listed = roles.assign_named(named, field, "item")
        roles.assign(roles.undecided(), "unused", f"It is not named in `{field}`.")
        return roles.having("item", listed)
    roles.assign_named(filter(roles.table.find, fields.recode or {}), "recode", "item")
    # Where items may be measures, a column is no ID just because all of its numbers differ.
    ids = IDS if demands.takes_numbers else UNIQUE_VALUES
    roles.leave_out(EMPTY, DATES, ids, COMMENTS, tool_columns(roles.table))
    roles.assign(roles.undecided(), "item", "It holds answers.")
    return roles.having("item")


def _check_size(table: Table, items: list[Column], demands: Demands, limits: Limits) -> None:
    if len(items) < 2:
        kind = "columns" if demands.takes_numbers else "binary columns"
        raise InvalidInputError(
            f"A network needs at least 2 {kind}, and this leaves {len(items)}. The dataset has "
            f"{listing(table.names)}. If a column lists tags or ticked options, name it in "
            "`labels`.",
            "/columns",
        ).as_case("too-few-columns")
    cure = "Name fewer in `columns`"
    if demands.takes_numbers or demands.missing == "impute":  # These make a sparse file dense.
        limits.check_work("max_cells", table.n_rows * len(items), "The items have {} cells", cure)
    limits.check_work("max_nodes", len(items), "The network would have {} nodes", cure)
