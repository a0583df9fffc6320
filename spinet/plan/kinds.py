"""Answers as numbers: by the user's rules, or else by what the values mean."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from spinet.core.errors import InvalidInputError, pointer_to
from spinet.core.notices import Notice
from spinet.data.table import Column, Table, Value
from spinet.data.table.values import as_number
from spinet.plan.advice import refuse_unordered
from spinet.plan.coding import CodedColumn, Coding, CodingNotices
from spinet.plan.recode import Recode, apply_recodes
from spinet.plan.yes_no import (
    are_tick_boxes,
    coding_of,
    could_be_ticks,
    has_only_yes,
    is_codable,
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
                '`order` makes a rating, which only a network with "method": "glasso" takes. For '
                "yes and no, list the values that count as 1 in `ones`.",
                pointer_to("recode", name, "order"),
            ).as_case("not-yes-no", columns=[name], codes=[])
    recoded, recode_notices = apply_recodes(table, columns, rules)
    rest = [column for column in columns if column.name not in recoded]
    refuse(rest)
    coded, coding_notices = _code_by_meaning(rest)
    by_name = recoded | {column.name: column for column in coded}
    return [by_name[column.name] for column in columns], recode_notices + coding_notices


def _code_by_meaning(columns: Sequence[Column]) -> tuple[list[CodedColumn], list[Notice]]:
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


def code_ratings(
    table: Table, columns: Sequence[Column], rules: Mapping[str, Recode]
) -> tuple[list[CodedColumn], list[Notice]]:
    """Code ratings, measures and yes/no answers alike, as numbers in which more is more."""
    coded, notices = apply_recodes(table, columns, rules)
    rest = [column for column in columns if column.name not in coded]
    has_ticks = are_tick_boxes(rest)
    binary, binary_notices = _code_by_meaning([c for c in rest if _is_yes_no(c, has_ticks)])
    coded |= {column.name: column for column in binary}
    rest = [column for column in rest if column.name not in coded]
    refuse_unordered([column for column in rest if not _has_order(column)])

    ranked = CodingNotices()
    for column in rest:
        if _holds_numbers(column):
            coded[column.name] = _as_numbers(column)
        else:
            # The declared order decides, so that a level which these rows lack still takes a rank.
            coding = Coding(list(map((column.categories or []).index, column.levels)))
            ranked.add(column, coding)
            coded[column.name] = CodedColumn(column, coding)
    notices += [*binary_notices, *ranked.all()]
    return [coded[column.name] for column in columns], notices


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


def _as_numbers(column: Column) -> CodedColumn:
    if column.categories is None:
        return CodedColumn(column)
    return CodedColumn(column, Coding([as_number(level) or 0 for level in column.levels]))
