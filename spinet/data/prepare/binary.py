"""Columns of answers into 0 and 1, where the user has given no rule."""

from collections import defaultdict
from collections.abc import Sequence

from spinet.core.notices import Notice
from spinet.data.prepare.coding_notices import CodingNotices
from spinet.data.prepare.yes_no import (
    Coding,
    coding_of,
    could_be_ticks,
    has_only_yes,
    is_ticked,
    meanings,
)
from spinet.data.table import Column, Value


def code_binary(columns: Sequence[Column]) -> tuple[list[Column], list[Notice]]:
    """Turn columns that pass `is_codable` into 0, 1 and NaN."""
    codings = {column.name: coding_of(column) for column in columns if column.n_levels > 1}
    usual: dict[Value, set[float]] = defaultdict(set)
    for column in columns:
        if column.name in codings:
            for level, number in zip(column.levels, codings[column.name].numbers, strict=True):
                usual[level].add(number)

    blanks_are_no = are_tick_boxes(columns)
    coded, notices = [], CodingNotices()
    for column in columns:
        coding = codings.get(column.name) or _lone_coding(column, usual, blanks_are_no)
        is_as_it_was = column.levels == coding.numbers and coding.blank != 0
        if not is_as_it_was or column.categories:
            coded.append(column.recode(coding.numbers, coding.blank))
        else:
            coded.append(column)
        if not is_as_it_was or coding.is_guess:
            notices.add(column, coding)
    return coded, notices.all()


def are_tick_boxes(columns: Sequence[Column]) -> bool:
    """Several columns never say no, or none does, so that is what their blanks must mean."""
    ticked = [column for column in columns if could_be_ticks(column)]
    return len(ticked) > 1 or (bool(ticked) and all(own.n_levels <= 1 for own in columns))


def _lone_coding(column: Column, usual: dict[Value, set[float]], blanks_are_no: bool) -> Coding:
    """One value alone takes its meaning from the other columns."""
    has_pairs = any(usual.values())
    if not column.n_levels:
        return Coding([], 0) if blanks_are_no and not has_pairs else Coding([])
    elsewhere = set() if column.value_labels else usual.get(column.levels[0], set())
    if is_ticked(column) and elsewhere != {0}:
        return Coding([1], 0)
    if blanks_are_no and has_only_yes(column) and column.n_missing:
        return Coding([1], 0, is_guess=has_pairs)
    if len(elsewhere) == 1:
        return Coding(list(elsewhere))  # all 1s, beside items coded 1 and 2, is all no
    return Coding([meanings(column)[0] or 0])
