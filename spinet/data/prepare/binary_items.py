"""Items or labels as 0, 1 and NaN: by the user's rules, or else by what their two values mean."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from spinet.core.errors import InvalidInputError, pointer_to
from spinet.core.notices import Notice
from spinet.data.prepare.advice import refuse_unclear
from spinet.data.prepare.binary import code_binary
from spinet.data.prepare.items import Items
from spinet.data.prepare.recode import Recode, apply_recodes
from spinet.data.table import Column, Table


def code_items(items: Items) -> tuple[list[Column], list[Notice]]:
    refuse = partial(refuse_unclear, items.table, items.columns)
    return code_columns(items.table, items.columns, items.recode, refuse)


def code_columns(
    table: Table,
    columns: Sequence[Column],
    rules: Mapping[str, Recode],
    refuse: Callable[[Sequence[Column]], None],
) -> tuple[list[Column], list[Notice]]:
    """`refuse` is given the columns that no rule covers, and raises if one is not yes/no."""
    for name, rule in rules.items():
        if len(rule.order or []) > 2:
            raise InvalidInputError(
                '`order` makes a rating, which only a network with "method": "glasso" takes. For '
                "yes and no, list the values that count as 1 in `ones`.",
                pointer_to("recode", name, "order"),
            ).as_case("not-yes-no", columns=[name], codes=[])
    recoded, recode_notices = apply_recodes(table, columns, rules)
    rest = [column for column in columns if column.name not in recoded]
    refuse(rest)
    coded, coding_notices = code_binary(rest)
    by_name = recoded | {column.name: column for column in coded}
    return [by_name[column.name] for column in columns], recode_notices + coding_notices
