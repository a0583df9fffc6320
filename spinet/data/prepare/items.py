"""The binary items that a network is estimated from."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from spinet.core.arrays import Flags
from spinet.core.errors import InvalidInputError, listing, pointer_to, quoted
from spinet.core.notices import Notice
from spinet.data.prepare.binary import code_binary, could_be_ticks, is_codable
from spinet.data.prepare.recode import EVERY_COLUMN, Given, Recode, apply_recodes, find_levels
from spinet.data.prepare.roles import could_be_identifier, is_date, is_empty, leave_out
from spinet.data.table import Column, Table, stack

_NOT_ITEMS = {
    "have no values": is_empty,
    "hold dates": is_date,
    "look like IDs or row names": could_be_identifier,
}


@dataclass(frozen=True)
class Items:
    names: list[str]
    matrix: sparse.csr_array  # 0, 1 and NaN
    selected: Flags  # by row of the table: `where` kept it
    notices: list[Notice]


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

    recoded, recode_notices = apply_recodes(table, chosen, recode)
    rest = [column for column in chosen if column.name not in recoded]
    _refuse_unclear(rest)
    coded, coding_notices = code_binary(rest)
    by_name = recoded | {column.name: column for column in coded}
    names = [column.name for column in chosen]
    matrix = stack([by_name[name] for name in names], np.float32)
    return Items(names, matrix, selected, notices + recode_notices + coding_notices)


def _select_rows(
    table: Table, where: Mapping[str, Given | list[Given]]
) -> tuple[Flags, list[Notice]]:
    kept = np.ones(table.n_rows, bool)
    if not where:
        return kept, []
    for column, (name, given) in zip(table.select(where, "/where"), where.items(), strict=True):
        values = given if isinstance(given, list) else [given]
        positions = [*find_levels(column, values), *([column.n_levels] if None in values else [])]
        kept &= np.isin(column.positions(), positions)
        if not kept.any():
            raise InvalidInputError(
                f"No row is left where {quoted(column.name)} is {listing(values)}. It holds "
                f"{listing(column.levels)}.",
                pointer_to("where", name),
            )
    message = f"`where` kept {kept.sum()} of {len(kept)} rows, and left out {listing(list(where))}."
    return kept, [Notice("rows-selected", message)]


def _refuse_unclear(columns: list[Column]) -> None:
    if wrong := [column for column in columns if not is_codable(column)]:
        first, names = wrong[0], [column.name for column in wrong]
        same_scale = len(wrong) > 1 and all(column.n_levels <= 11 for column in wrong)
        example = {EVERY_COLUMN if same_scale else first.name: _example_rule(first)}
        others = f" Nor are {listing(names[1:], 30)}." if len(wrong) > 1 else ""
        raise InvalidInputError(
            f"Column {quoted(first.name)} is not binary: it holds {listing(first.levels)}.{others} "
            f'Say which values count as 1, for example "recode": {_as_json(example)}, or leave '
            f'columns out with "exclude": {_as_json(names[:30])}. If a value means missing, upload '
            "with `missing_values`.",
            "/recode",
        )
    if ticks := [column for column in columns if could_be_ticks(column)]:
        example = {ticks[0].name: {"ones": ticks[0].levels, "zeros": [None]}}
        raise InvalidInputError(
            f"{listing([c.name for c in ticks], 30)} hold only {quoted(ticks[0].levels[0])} "
            f'and blanks. If a blank means no, use "recode": {_as_json(example)}, or "*" for every '
            "column. Otherwise exclude them.",
            "/recode",
        )


def _example_rule(column: Column) -> dict[str, object]:
    if any(isinstance(level, str) for level in column.levels):
        return {"ones": [str(column.levels[-1])[:60]]}
    middle = float(column.levels[column.n_levels // 2])
    return {"at_least": int(middle) if middle.is_integer() else middle}


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
