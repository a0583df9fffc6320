"""Decide which of a column's two values is 1."""

import re
from collections import defaultdict
from collections.abc import Sequence

from spinet.core.errors import listing, quoted
from spinet.core.notices import Notice
from spinet.data.table import Column, Value
from spinet.data.table.values import fold, polarity, sort_key

_TICKS = frozenset({"x", "\u2713", "\u2714", "\u2705"})
_GUESSED = "That is only their alphabetical order. If it is the wrong way round, recode them."
_NEGATION = re.compile(r"(no|not|non|never)\b")
_NEGATING_PREFIX = re.compile(r"^(un|dis|non|in|ab)-?")


def is_codable(column: Column) -> bool:
    return column.n_levels <= 2 or (column.n_levels <= 12 and None not in _meanings(column))


def could_be_ticks(column: Column) -> bool:
    """One answer and many blanks: those could mean no as well as missing."""
    is_yes = column.n_levels == 1 and polarity(column.levels[0]) == 1
    return is_yes and 4 * column.n_missing > column.n_rows


def code_binary(columns: Sequence[Column]) -> tuple[list[Column], list[Notice]]:
    """Turn columns that pass `is_codable` into 0, 1 and NaN."""
    numeric_pairs = {tuple(c.levels) for c in columns if c.n_levels == 2 and c.categories is None}
    usual_pair = numeric_pairs.pop() if len(numeric_pairs) == 1 else ()
    coded = []
    names_by_coding: dict[str, list[str]] = defaultdict(list)
    names_by_guess: dict[str, list[str]] = defaultdict(list)
    for column in columns:
        if column.n_levels == 1 and fold(str(column.levels[0])) in _TICKS:
            coded.append(column.recode([1], missing=0))
            names_by_coding[f"{quoted(column.levels[0])} became 1 and a blank 0"].append(
                column.name
            )
            continue
        numbers, is_guess = _numbers(column, usual_pair), False
        if numbers is None:
            higher = max(column.levels, key=sort_key)
            numbers = [int(level == higher) for level in column.levels]
            is_guess = isinstance(higher, str)
        is_as_it_was = column.levels == numbers
        coded.append(column if is_as_it_was and not column.categories else column.recode(numbers))
        if not is_as_it_was:
            noted = names_by_guess if is_guess else names_by_coding
            noted[describe_coding(column, numbers)].append(column.name)
    guesses = [
        Notice(notice.code, f"{notice.message} {_GUESSED}", "warning")
        for notice in coding_notices(names_by_guess)
    ]
    return coded, coding_notices(names_by_coding) + guesses


def describe_coding(column: Column, numbers: Sequence[float]) -> str:
    def shown(level: Value) -> str:
        label = column.value_labels.get(level) if isinstance(level, float) else None
        return f"{quoted(level)} ({label})" if label else quoted(level)

    parts = []
    for outcome in ("1", "0", "nan"):
        levels = [lv for lv, n in zip(column.levels, numbers, strict=True) if f"{n:g}" == outcome]
        if levels:
            some = ", ".join(map(shown, levels[:8])) + (", ..." if len(levels) > 8 else "")
            parts.append(f"{some} became {outcome.replace('nan', 'missing')}")
    return "; ".join(parts)


def coding_notices(names_by_coding: dict[str, list[str]]) -> list[Notice]:
    return [
        Notice("recoded", f"In {listing(names, 30)}: {coding}.")
        for coding, names in names_by_coding.items()
    ]


def _numbers(column: Column, usual_pair: tuple[Value, ...]) -> list[float] | None:
    """What each level becomes. None if the two have no known meaning, and only an order."""
    levels, meanings = column.levels, _meanings(column)
    if len(levels) == 1 and levels[0] in usual_pair and not column.value_labels:
        return [usual_pair.index(levels[0])]  # all 1s, beside items coded 1 and 2, is all no
    if len(levels) != 2:
        return [meaning or 0 for meaning in meanings]
    if column.value_labels or any(isinstance(level, str) for level in levels):
        words = [_word(column, level) for level in levels]
        if None not in meanings:
            return [meaning or 0 for meaning in meanings]
        for at, word in enumerate(words):
            if _is_negative(word, words[1 - at]) and not _is_negative(words[1 - at], word):
                return [at, 1 - at]
    return None


def _is_negative(word: str, other: str) -> bool:
    # A lone letter may be an initial, as in F and M.
    by_meaning = (len(word) > 1 and polarity(word) == 0) or (
        len(other) > 1 and polarity(other) == 1
    )
    return by_meaning or bool(_NEGATION.match(word)) or _NEGATING_PREFIX.sub("", word) == other


def _word(column: Column, level: Value) -> str:
    return fold(level if isinstance(level, str) else column.value_labels.get(level, str(level)))


def _meanings(column: Column) -> list[int | None]:
    """Yes or no for each level. A value label, where there is one, speaks for its code."""
    labels = column.value_labels
    return [polarity(labels.get(v, v) if isinstance(v, float) else v) for v in column.levels]
