"""The columns and the rows that a network is estimated from, before any coding."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from spinet.core.arrays import Flags
from spinet.core.errors import InvalidInputError, listing, pointer_to, quoted
from spinet.core.notices import Notice
from spinet.data.prepare.recode import Given, Recode, find_levels
from spinet.data.prepare.roles import could_be_identifier, is_date, is_empty, leave_out
from spinet.data.table import Column, Table

_NOT_ITEMS = {
    "have no values": is_empty,
    "hold dates": is_date,
    "look like IDs or row names": could_be_identifier,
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
    where: Mapping[str, Given | list[Given]] | None = None,
    recode: Mapping[str, Recode] | None = None,
) -> Items:
    where, recode = where or {}, recode or {}
    unwanted = {c.name for c in table.select(exclude, "/exclude") + table.select(where, "/where")}
    selected, notices = _select_rows(table, where)
    table = table.take(selected)
    listed = table.columns if columns is None else table.select(columns, "/columns")
    chosen = [column for column in listed if column.name not in unwanted]
    if columns is None:
        asked_for = {column.name for name in recode if (column := table.find(name))}
        kept, left_out = leave_out([c for c in chosen if c.name not in asked_for], _NOT_ITEMS)
        wanted = asked_for | {column.name for column in kept}
        chosen = [column for column in chosen if column.name in wanted]
        notices += left_out
    if len(chosen) < 2:
        raise InvalidInputError(
            f"A network needs at least 2 binary columns, and this leaves {len(chosen)}. The "
            f"dataset has {listing(table.names)}.",
            "/columns",
        )
    return Items(table, chosen, recode, selected, notices)


def _select_rows(
    table: Table, where: Mapping[str, Given | list[Given]]
) -> tuple[Flags, list[Notice]]:
    kept = np.ones(table.n_rows, bool)
    if not where:
        return kept, []
    for column, (name, given) in zip(table.select(where, "/where"), where.items(), strict=True):
        values = given if isinstance(given, list) else [given]
        positions = list(find_levels(column, values))
        if None in values:
            positions.append(column.n_levels)
        kept &= np.isin(column.positions(), positions)
        if not kept.any():
            raise InvalidInputError(
                f"No row is left where {quoted(column.name)} is {listing(values)}. It holds "
                f"{listing(column.levels)}.",
                pointer_to("where", name),
            )
    message = f"`where` kept {kept.sum()} of {len(kept)} rows, and left out {listing(list(where))}."
    return kept, [Notice("rows-selected", message)]
