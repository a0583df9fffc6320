"""Refuse columns that a method cannot take: briefly, and with the best cure first."""

import json
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from spinet.core.errors import InvalidInputError, listing, quoted
from spinet.data.table import Column, Table, Value
from spinet.data.table.answers import leaning, plain_word
from spinet.data.table.values import as_given, as_text
from spinet.plan.coding import MOST_POINTS, as_json
from spinet.plan.missing_codes import missing_codes
from spinet.plan.recode import EVERY_COLUMN
from spinet.plan.scales import in_known_order
from spinet.plan.yes_no import (
    answers,
    are_tick_boxes,
    could_be_ticks,
    is_codable,
    is_ticked,
    meanings,
)

_LONGEST_CURE, _LONGEST_LIST = 140, 70  # in characters
_AGREEING = re.compile(r"(?<!not )(?<!neither )\b(agree|true)\b")


def refuse_unclear(table: Table, items: Sequence[Column], uncoded: Sequence[Column]) -> None:
    """`uncoded` are those of `items` that no rule covers."""
    if wrong := [column for column in uncoded if not is_codable(column)]:
        first, others = wrong[0], [column.name for column in wrong[1:]]
        fault = f"Column {quoted(first.name)} is not binary: it holds {_some(first.levels)}."
        fault += f" Nor {'is' if len(others) == 1 else 'are'} {_some(others, 2)}." if others else ""
        cures = [notice.message for notice in table.notices if notice.code == "square-matrix"]
        best, *rest = cures or _cures(items, wrong, len(uncoded))
        raise InvalidInputError(" ".join([best, fault, *rest]), "/recode").as_case(
            "not-yes-no",
            columns=[column.name for column in wrong],
            codes=_stray_words(wrong),
            # Where only a doubtful answer keeps items from being yes/no, no method is safe.
            is_doubtful=bool(cures)
            or all(is_codable(c.without(_doubtful_answers(c))) for c in wrong),
        )
    if not are_tick_boxes(uncoded):
        _refuse_lone_ticks(uncoded)


def refuse_unordered(wrong: Sequence[Column]) -> None:
    """Refuse these columns, whose values have no known order."""
    if not wrong:
        return
    first, names = wrong[0], [column.name for column in wrong]
    fault = f"The values of column {quoted(first.name)} have no known order: {_some(first.levels)}."
    fault += f" Nor have those of {_some(names[1:], 2)}." if names[1:] else ""
    worded = [column.name for column in wrong if not _stray_words([column])]
    cures = _as_missing(wrong)
    if worded:
        cures.append(
            'List the values of ratings from low to high, as in "recode": {"*": {"order": [...]}}.'
        )
        cures.append(f"Leave out what is no rating with {_spelt('exclude', worded)}.")
    raise InvalidInputError(" ".join([cures[0], fault, *cures[1:]]), "/recode").as_case(
        "not-ordered", columns=names, codes=_stray_words(wrong)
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
            ).as_case("lone-ticks", column=column.name, rule=rule[column.name])


def _cures(items: Sequence[Column], wrong: Sequence[Column], n_uncoded: int) -> list[str]:
    """List what the user can do about the `wrong` ones, with the best first."""
    cleaned = [without_codes(column, codes_in(column)) for column in wrong]
    cleaned = [column for column in cleaned if not is_codable(column)]
    scales = Counter(frozenset(column.levels) for column in cleaned if _is_rating(column))
    ones = {column: _likely_ones(column, scales) for column in cleaned}
    rules = {column.name: _rule(column, ones[column]) for column in cleaned if ones[column]}
    rest = [column.name for column in cleaned if not ones[column]]

    cures = _as_missing(wrong)
    is_graded = [
        column.kind == "numeric" or column.is_ordered or bool(in_known_order(column.levels))
        for column in cleaned
    ]
    if keeps_ratings := bool(cleaned) and all(is_graded) and 2 * len(cleaned) >= len(items):
        cures.append('For ratings and numbers, use "method": "mixed".')
    if rules:
        example = _with_a_general_rule(rules) if len(rules) == n_uncoded > 1 else rules
        start = "Or say" if keeps_ratings else "Say"
        cures.append(f"{start} which values count as 1, with {_spelt('recode', example)}.")
    if rest and len(items) - len(rest) >= 2:
        cures.append(f"Leave out what is no item, with {_spelt('exclude', rest)}.")
    elif rest and not keeps_ratings:
        cures.append(
            "Name a column that lists tags or ticked options in `labels`, or give each a `recode`."
        )
    if any(is_graded) and not keeps_ratings:
        cures.append('To keep ratings and numbers as they are, use "method": "mixed".')
    return cures


def _with_a_general_rule(rules: dict[str, dict[str, object]]) -> dict[str, dict[str, object]]:
    usual = json.loads(Counter(map(as_json, rules.values())).most_common(1)[0][0])
    return {EVERY_COLUMN: usual} | {name: rule for name, rule in rules.items() if rule != usual}


def _as_missing(wrong: Sequence[Column]) -> list[str]:
    """Suggest what may mean missing, though it is too common to be sure of that."""
    found = {column.name: _doubtful_answers(column) for column in wrong}
    codes = {name: list(map(as_given, values)) for name, values in found.items() if values}
    named = _some(list(dict.fromkeys(value for values in codes.values() for value in values)), 3)
    cure = f"{named} may mean no answer. If so, say so with {_spelt('missing_values', codes)}."
    return [cure] if codes else []


def _doubtful_answers(column: Column) -> Sequence[Value]:
    if column.levels == [-1, 0, 1] or _has_a_rare_zero(column):
        return column.levels[:1]
    return _stray_words([column])


def _has_a_rare_zero(column: Column) -> bool:
    """Where 1 is true and 2 is false, a cut-off above 0 would merge the two."""
    return column.levels == [0, 1, 2] and bool(10 * column.counts[0] < column.counts[1:].min())


def _stray_words(columns: Sequence[Column]) -> list[str]:
    by_column = (column.stray_words() for column in columns)
    return list(dict.fromkeys(word for words in by_column if len(words) <= 3 for word in words))


def _spelt(field: str, value: object) -> str:
    """Spell out a field's value for copying, unless that would make the message long."""
    text = as_json(value)
    return f'"{field}": {text}' if len(text) <= _LONGEST_CURE else f"`{field}`"


def _some(values: Sequence[object], most: int = 6) -> str:
    """List a few values, and fewer if they are long."""
    while most > 1 and len(listing(values, most)) > _LONGEST_LIST:
        most -= 1
    return listing(values, most)


def safe_codes(items: Sequence[Column], wrong: Sequence[Column]) -> list[Value]:
    """`missing_values` applies to every column, so it must not take a real answer from another."""
    codes = {column.name: codes_in(column) for column in items}
    found = dict.fromkeys(code for column in wrong for code in codes[column.name])
    real = {
        v for column in items for v in column.levels if v in found and v not in codes[column.name]
    }
    return [code for code in found if code not in real and "," not in as_text(code)]


def codes_in(column: Column) -> list[Value]:
    zero = [0.0] if _has_a_rare_zero(column) else []
    return list(dict.fromkeys([*missing_codes(column), *zero, *_stray_words([column])]))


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


def _rule(column: Column, ones: list[Value]) -> dict[str, object]:
    if _is_rating(column):
        return {"at_least": as_given(ones[0])}
    return {"ones": list(map(as_given, ones))}
