"""Refuse columns that a method cannot take, with advice that is safe to follow as it stands."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from spinet.core.errors import InvalidInputError, listing, quoted
from spinet.data.table import Column, Table, Value
from spinet.data.table.answers import leaning, plain_word
from spinet.data.table.values import as_given, as_number, as_text
from spinet.plan.coding import MOST_POINTS, as_json
from spinet.plan.missing_codes import missing_codes
from spinet.plan.recode import EVERY_COLUMN
from spinet.plan.yes_no import (
    answers,
    are_tick_boxes,
    coding_of,
    could_be_ticks,
    is_codable,
    is_ticked,
    meanings,
)

_KEEP_RATINGS = 'A network of ratings takes "method": "glasso". This method needs yes or no.'
_AGREEING = re.compile(r"(?<!not )(?<!neither )\b(agree|true)\b")


def refuse_unclear(table: Table, items: Sequence[Column], uncoded: Sequence[Column]) -> None:
    """`uncoded` are those of `items` that no rule covers."""
    if wrong := [column for column in uncoded if not is_codable(column)]:
        first, others = wrong[0], [column.name for column in wrong[1:]]
        codes = list(map(as_text, safe_codes(items, wrong)))
        sentences = [
            f"Column {quoted(first.name)} is not binary: it holds {listing(first.levels)}.",
            *([f"Nor are {listing(others, 30)}."] if others else []),
            *(notice.message for notice in table.notices if notice.code == "square-matrix"),
            *([_KEEP_RATINGS] if any(map(_could_be_rating, wrong)) else []),
            *_advice(table, items, wrong, len(uncoded)),
        ]
        raise InvalidInputError(" ".join(sentences), "/recode").as_case(
            "not-yes-no", columns=[column.name for column in wrong], codes=codes
        )
    if not are_tick_boxes(uncoded):
        _refuse_lone_ticks(uncoded)


def refuse_unordered(table: Table, items: Sequence[Column], wrong: Sequence[Column]) -> None:
    """`wrong` are those of `items` whose values have no known order."""
    if not wrong:
        return
    first, others = wrong[0], [column.name for column in wrong[1:]]
    safe = safe_codes(items, wrong)
    sentences = [
        f"The values of column {quoted(first.name)} have no known order: {listing(first.levels)}.",
        *([f"Nor have those of {listing(others, 30)}."] if others else []),
        *([advise_missing_values(table, safe)] if safe else []),
    ]
    worded = [
        column.name
        for column in wrong
        if any(as_number(level) is None and level not in safe for level in column.levels)
    ]
    if worded:
        sentences.append(
            "If they are ratings, list the values from low to high in `recode`, as in "
            '{"*": {"order": [lowest, ..., highest]}}, with a column\'s name in place of "*" for '
            f'each other scale. Otherwise leave them out with "exclude": {as_json(worded)}.'
        )
    raise InvalidInputError(" ".join(sentences), "/recode").as_case(
        "not-ordered", columns=[column.name for column in wrong], codes=list(map(as_text, safe))
    )


def advise_missing_values(table: Table, codes: Sequence[Value]) -> str:
    earlier = table.options.get("missing_values", [])
    return (
        f"{listing(codes)} may stand for a missing answer. If so, read the data again with "
        f'"missing_values": {as_json([*earlier, *map(as_text, codes)])}.'
    )


def _refuse_lone_ticks(columns: Sequence[Column]) -> None:
    for column in columns:
        if could_be_ticks(column) and meanings(column) == [1] and not is_ticked(column):
            rule = {column.name: {"ones": [as_given(column.levels[0])], "zeros": [None]}}
            raise InvalidInputError(
                f"{quoted(column.name)} holds only {quoted(column.levels[0])} and blanks. If a "
                f'blank means no, use "recode": {as_json(rule)}. Otherwise exclude it.',
                "/recode",
            ).as_case("lone-ticks", column=column.name)


def _advice(
    table: Table, items: Sequence[Column], wrong: Sequence[Column], n_uncoded: int
) -> list[str]:
    codes = {column.name: codes_in(column) for column in items}
    safe = safe_codes(items, wrong)
    sentences = [advise_missing_values(table, safe)] if safe else []

    cleaned = {column.name: without_codes(column, codes[column.name]) for column in wrong}
    scales = Counter(frozenset(column.levels) for column in cleaned.values() if _is_rating(column))
    rules, rest = {}, []
    for name, column in cleaned.items():
        keeps_codes = not set(codes[name]).issubset(safe)
        if is_codable(column) and not keeps_codes:
            continue
        if ones := _likely_ones(column, scales):
            rules[name] = _rule(column, ones, names_zeros=keeps_codes)
        else:
            rest.append(name)
    if rules:
        covers_all = n_uncoded > 1 and len(rules) == n_uncoded
        is_one_rule = covers_all and len(set(map(as_json, rules.values()))) == 1
        example = {EVERY_COLUMN: rules[wrong[0].name]} if is_one_rule else rules
        sentences.append(
            f'{"Then say" if safe else "Say"} which values count as 1, for example "recode": '
            f"{as_json(example)}, or leave such columns out with `exclude`."
        )
    if rest:
        sentences.append(_advice_on_others(items, rest))
    return sentences


def _advice_on_others(items: Sequence[Column], names: list[str]) -> str:
    rules = 'a `recode`, such as {"median": true} or {"ones": [...]}'
    unwanted = set(names)
    kept = [column.name for column in items if column.name not in unwanted]
    if len(kept) < 2:
        return f"Give each {rules}. If a column lists tags or ticked options, name it in `labels`."
    field, listed = ("columns", kept) if len(names) > max(30, len(kept)) else ("exclude", names)
    return f'Leave out what is no item with "{field}": {as_json(listed)}, or give it {rules}.'


def safe_codes(items: Sequence[Column], wrong: Sequence[Column]) -> list[Value]:
    """`missing_values` applies to every column, so it must not take a real answer from another."""
    codes = {column.name: codes_in(column) for column in items}
    found = dict.fromkeys(code for column in wrong for code in codes[column.name])
    real = {
        v for column in items for v in column.levels if v in found and v not in codes[column.name]
    }
    return [code for code in found if code not in real and "," not in as_text(code)]


def _could_be_rating(column: Column) -> bool:
    cleaned = without_codes(column, codes_in(column))
    return not is_codable(cleaned) and (
        cleaned.kind == "numeric" or cleaned.n_levels <= MOST_POINTS
    )


def codes_in(column: Column) -> list[Value]:
    strays = column.stray_words()
    return list(dict.fromkeys([*missing_codes(column), *(strays if len(strays) <= 3 else [])]))


def without_codes(column: Column, codes: Sequence[Value]) -> Column:
    kept = ~np.isin(column.positions(), [column.levels.index(code) for code in codes])
    return column.take(kept, np.cumsum(kept, dtype=np.int32) - 1) if codes else column


def _is_rating(column: Column) -> bool:
    return column.n_levels <= MOST_POINTS and all(isinstance(v, float) for v in column.levels)


def _likely_ones(column: Column, scales: Counter[frozenset[Value]]) -> list[Value]:
    """Suggest the levels that mean yes: never all of them, and none unless it is a rating."""
    levels = column.levels
    if not 1 < len(levels) <= MOST_POINTS:
        return []
    if is_codable(column):
        return [v for v, number in zip(levels, coding_of(column).numbers, strict=True) if number]
    if _is_rating(column):
        # An item in which some points were never chosen shares the cut-off of its scale.
        scale = sorted(
            max((points for points in scales if points >= set(levels)), key=scales.__getitem__)
        )
        ones = [level for level in levels if level in scale[len(scale) // 2 :]]
        return ones if 0 < len(ones) < len(levels) else levels[len(levels) // 2 :]
    if column.is_ordered:
        return levels[len(levels) // 2 :]
    words = dict(zip(levels, map(as_text, answers(column)), strict=True))
    yes = [v for v, word in words.items() if leaning(word) or _AGREEING.search(plain_word(word))]
    ones = yes or [level for level, word in words.items() if leaning(word) != 0]
    return ones if len(ones) < len(levels) else []


def _rule(column: Column, ones: list[Value], *, names_zeros: bool) -> dict[str, object]:
    if names_zeros:
        zeros = [level for level in column.levels if level not in ones]
        return {"ones": list(map(as_given, ones)), "zeros": list(map(as_given, zeros))}
    return {"at_least": as_given(ones[0])} if _is_rating(column) else {"ones": ones}
