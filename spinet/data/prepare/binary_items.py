"""Items as 0, 1 and NaN: by the user's rules, or else by what their two values mean."""

from spinet.core.notices import Notice
from spinet.data.prepare.advice import refuse_unclear
from spinet.data.prepare.binary import code_binary
from spinet.data.prepare.items import Items
from spinet.data.prepare.recode import apply_recodes
from spinet.data.table import Column


def code_items(items: Items) -> tuple[list[Column], list[Notice]]:
    recoded, recode_notices = apply_recodes(items.table, items.columns, items.recode)
    rest = [column for column in items.columns if column.name not in recoded]
    refuse_unclear(items.table, items.columns, rest)
    coded, coding_notices = code_binary(rest)
    by_name = recoded | {column.name: column for column in coded}
    return [by_name[name] for name in items.names], recode_notices + coding_notices
