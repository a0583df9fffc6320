"""Items as numbers in which more is more: ratings, measures and yes/no answers alike."""

from collections import defaultdict
from collections.abc import Sequence

from spinet.core.notices import Notice
from spinet.data.prepare.advice import refuse_unordered
from spinet.data.prepare.binary import are_tick_boxes, code_binary
from spinet.data.prepare.coding_notices import CodingNotices, counted_code_notice
from spinet.data.prepare.items import Items
from spinet.data.prepare.recode import apply_recodes
from spinet.data.prepare.yes_no import Coding, could_be_ticks, is_codable, is_ticked, meanings
from spinet.data.table import Column, Value
from spinet.data.table.missing_codes import missing_codes
from spinet.data.table.values import as_number


def code_ratings(items: Items) -> tuple[list[Column], list[Notice]]:
    coded, notices = apply_recodes(items.table, items.columns, items.recode)
    rest = [column for column in items.columns if column.name not in coded]
    has_ticks = are_tick_boxes(rest)
    binary, binary_notices = code_binary([own for own in rest if _is_yes_no(own, has_ticks)])
    coded |= {column.name: column for column in binary}

    rest = [column for column in rest if column.name not in coded]
    refuse_unordered(items.table, items.columns, [own for own in rest if not _has_order(own)])
    ranked, numbers = CodingNotices(), []
    for column in rest:
        if _holds_numbers(column):
            numbers.append(column)
            coded[column.name] = _as_numbers(column)
        else:
            # By the declared order, so that a level which these rows lack still takes its rank.
            coding = Coding(list(map((column.categories or []).index, column.levels)))
            ranked.add(column, coding)
            coded[column.name] = column.recode(coding.numbers)
    notices += [*binary_notices, *ranked.all(), *_codes_among(numbers)]
    return [coded[name] for name in items.names], notices


def _is_yes_no(column: Column, has_ticks: bool) -> bool:
    """Two numbers are in order as they stand, unless their labels say which is yes."""
    if column.n_levels <= 1:
        is_tick = is_ticked(column) or (has_ticks and could_be_ticks(column))
        return is_tick or not _holds_numbers(column)
    if _holds_numbers(column):
        return bool(column.value_labels) and None not in meanings(column)
    return is_codable(column) and not (column.is_ordered and column.n_levels > 2)


def _has_order(column: Column) -> bool:
    return column.is_ordered or _holds_numbers(column)


def _holds_numbers(column: Column) -> bool:
    if column.categories is None:
        return True
    return not column.is_ordered and all(as_number(level) is not None for level in column.levels)


def _as_numbers(column: Column) -> Column:
    if column.categories is None:
        return column
    return column.recode([as_number(level) or 0 for level in column.levels])


def _codes_among(columns: Sequence[Column]) -> list[Notice]:
    names: dict[Value, list[str]] = defaultdict(list)
    for column in columns:
        for code in missing_codes(column):
            names[code].append(column.name)
    return [counted_code_notice(code, own) for code, own in names.items()]
