"""Yes/no answers as 0 and 1: by the user's rules, or else by what the values mean."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from spinet.core.errors import InvalidInputError, pointer_to
from spinet.core.notices import Notice
from spinet.data.table import Column, Table, Value
from spinet.plan.coding import CodedColumn, Coding, CodingNotices
from spinet.plan.recode import Recode, apply_recodes
from spinet.plan.yes_no import (
    are_tick_boxes,
    coding_of,
    has_only_yes,
    is_ticked,
    meanings,
)


def code_yes_no(
    table: Table,
    columns: Sequence[Column],
    rules: Mapping[str, Recode],
    refuse: Callable[[Sequence[Column]], None],
) -> tuple[list[CodedColumn], list[Notice]]:
    """Code columns as 0 and 1. `refuse` must raise if a column without a rule is not yes/no."""
    for name, rule in rules.items():
        if len(rule.order or []) > 2:
            raise InvalidInputError(
                "`order` makes a rating, which a classifier or a yes/no network cannot take. For "
                "yes and no, list the values that count as 1 in `ones`. For a network of ratings, "
                'use "method": "mixed".',
                pointer_to("recode", name, "order"),
            ).as_case("not-yes-no", columns=[name], codes=[])
    recoded, recode_notices = apply_recodes(table, columns, rules)
    rest = [column for column in columns if column.name not in recoded]
    refuse(rest)
    coded, coding_notices = code_by_meaning(rest)
    by_name = recoded | {column.name: column for column in coded}
    return [by_name[column.name] for column in columns], recode_notices + coding_notices


def code_by_meaning(columns: Sequence[Column]) -> tuple[list[CodedColumn], list[Notice]]:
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
        coded.append(
            CodedColumn(column, None if is_as_it_was and not column.categories else coding)
        )
        if not is_as_it_was or coding.is_guess:
            notices.add(column, coding)
    return coded, notices.all()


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
