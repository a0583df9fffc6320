"""Items as 0, 1 and NaN: by the user's rules, or else by what their two values mean."""

import json

from spinet.core.errors import InvalidInputError, listing, quoted
from spinet.core.notices import Notice
from spinet.data.prepare.binary import code_binary, could_be_ticks, is_codable
from spinet.data.prepare.items import Items
from spinet.data.prepare.recode import EVERY_COLUMN, apply_recodes
from spinet.data.table import Column


def code_items(items: Items) -> tuple[list[Column], list[Notice]]:
    recoded, recode_notices = apply_recodes(items.table, items.columns, items.recode)
    rest = [column for column in items.columns if column.name not in recoded]
    _refuse_unclear(rest)
    coded, coding_notices = code_binary(rest)
    by_name = recoded | {column.name: column for column in coded}
    return [by_name[name] for name in items.names], recode_notices + coding_notices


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
