"""The columns and the rows that a network is estimated from, before any coding."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from spinet.core.arrays import Flags
from spinet.core.errors import InvalidInputError, listing
from spinet.core.notices import Notice
from spinet.data.prepare.recode import Recode
from spinet.data.prepare.roles import (
    could_be_identifier,
    is_date,
    is_empty,
    is_identifier,
    leave_out,
)
from spinet.data.prepare.survey_tools import added_by_tool, is_comment
from spinet.data.prepare.where import Condition, select_rows
from spinet.data.table import Column, Table

_IDS = "look like IDs or row names"
_NOT_ITEMS = {
    "have no values": is_empty,
    "hold dates": is_date,
    _IDS: could_be_identifier,
    "hold free text, or lists that `labels` can split": is_comment,
}


@dataclass(frozen=True)
class Items:
    table: Table  # the selected rows of every column
    columns: list[Column]
    recode: Mapping[str, Recode]
    selected: Flags  # by row of the whole table: `where` kept it
    notices: list[Notice]

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


def select_items(
    table: Table,
    columns: Sequence[str] | None = None,
    exclude: Sequence[str] = (),
    where: Mapping[str, Condition] | None = None,
    recode: Mapping[str, Recode] | None = None,
    *,
    numbers: bool = False,
) -> Items:
    """With `numbers`, an item may be a measure in which no two rows agree."""
    where, recode = where or {}, recode or {}
    unwanted = {c.name for c in table.select(exclude, "/exclude") + table.select(where, "/where")}
    selected, notices = select_rows(table, where)
    table = table.take(selected)
    listed = table.columns if columns is None else table.select(columns, "/columns")
    chosen = [column for column in listed if column.name not in unwanted]
    if columns is None:
        asked_for = {column.name for name in recode if (column := table.find(name))}
        added = added_by_tool(table.columns)
        tests = _NOT_ITEMS | {"are a survey tool's own": lambda column: column.name in added}
        if numbers:
            tests[_IDS] = is_identifier
        kept, left_out = leave_out([c for c in chosen if c.name not in asked_for], tests)
        wanted = asked_for | {column.name for column in kept}
        chosen = [column for column in chosen if column.name in wanted]
        notices += left_out
    if len(chosen) < 2:
        raise InvalidInputError(
            f"A network needs at least 2 {'' if numbers else 'binary '}columns, and this leaves "
            f"{len(chosen)}. The dataset has {listing(table.names)}. If a column lists tags or "
            "ticked options, name it in `labels`.",
            "/columns",
        ).as_case("too-few-columns")
    return Items(table, chosen, recode, selected, notices)
