"""Numbers as people write them: either decimal mark, grouped thousands, an accountant's minus."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from spinet.data.table.values import CURRENCY_SIGNS, NUMBER, Value, as_text, tidy

MARKS = (".", ",")
SAS_ZERO = 5.39e-79, 5.41e-79  # pandas reads the zero of a SAS transport file as 16 ** -65.


def _pattern(mark: str) -> re.Pattern[str]:
    separator = "[ '\u2019" + ("," if mark == "." else ".") + "]"
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:{separator}[0-9]{{3}})+"
    return re.compile(
        rf"[+-]?(?:(?:{whole})(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][+-]?[0-9]+)?"
    )


_PATTERNS = {mark: _pattern(mark) for mark in MARKS}
_TO_PLAIN = {".": str.maketrans("", "", " '\u2019,"), ",": str.maketrans(",", ".", " '\u2019.")}
_NUMBER_LIKE = re.compile(r"[-+(\u2212]?[.,]?\d[\d.,' ]*(?:[eE][+-]?\d+)?[-)]?")
_CURRENCY = (
    rf"(?:[A-Z]{{1,2}})?\$|[{CURRENCY_SIGNS}]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|kr\.?|zł|円|元"
)
_AMOUNT = r"-?\d[\d.,' ]*"
_MONEY = re.compile(
    rf"[-+(]?(?:(?P<before>{_CURRENCY}) ?\(?{_AMOUNT}|{_AMOUNT}(?P<after>{_CURRENCY}))\)?"
)
_GROUPING_COMMA = re.compile(r",(?=\d{3}(?!\d))")
_NEGATIVE = re.compile(r"\(([0-9][0-9., ]*)\)|([0-9][0-9., ]*)-")


def parse_number(text: str, mark: str) -> float | None:
    """The number in tidied text, if that is all there is, given the decimal mark."""
    if mark == "." and NUMBER.fullmatch(text):
        return float(text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("\u2212", "-")
    if negative := _NEGATIVE.fullmatch(text):
        text = f"-{negative[1] or negative[2]}"
    return float(text.translate(_TO_PLAIN[mark])) if _PATTERNS[mark].fullmatch(text) else None


def without_currency(texts: Sequence[str]) -> dict[Value, str]:
    """Map amounts of money to their numbers, if most texts are such, and in one currency."""
    if not any(map(_MONEY.fullmatch, texts[:50])):
        return {}
    found = [match for text in texts if (match := _MONEY.fullmatch(text))]
    currencies = {match["before"] or match["after"] for match in found}
    if len(currencies) > 1 or 4 * (len(found) + sum(map(is_number, texts))) < 3 * len(texts):
        return {}
    currency = currencies.pop()
    has_point = currency in ("$", "£", "¥", "USD", "GBP")  # so that a comma groups thousands
    amounts = {match[0]: match[0].replace(currency, "").replace(" ", "") for match in found}
    return {
        text: _GROUPING_COMMA.sub("", amount) if has_point else amount
        for text, amount in amounts.items()
    }


def is_number(text: str) -> bool:
    return any(parse_number(text, mark) is not None for mark in MARKS)


def fitting_marks(texts: Iterable[str]) -> list[str]:
    """The decimal marks under which all the number-like texts are numbers.

    Both fit "1,234" and "7". Neither fits a column with "1,2,3" in it, which is a list.
    """
    marks = list(MARKS)
    for text in texts:
        if marks == ["."] and "," not in text and text.count(".") < 2:
            continue
        if ("," in text or "." in text) and _NUMBER_LIKE.fullmatch(text):
            marks = [mark for mark in marks if parse_number(text, mark) is not None]
    return marks


def suggested_mark(columns: Iterable[Iterable[Any]]) -> str | None:
    """The decimal mark that some column shows beyond doubt, unless another shows the other."""
    shown = set()
    for cells in columns:
        distinct = {cell for cell in cells if isinstance(cell, str | int | float)}
        texts = [tidy(cell) for cell in distinct if isinstance(cell, str)]
        numbers = (as_text(cell) for cell in distinct if not isinstance(cell, str))
        marks = fitting_marks(texts)
        if len(marks) == 1 and not are_lists([*texts, *numbers], None):
            shown.add(marks[0])
    return shown.pop() if len(shown) == 1 else None


def are_lists(texts: Sequence[str], mark: str | None) -> bool:
    """Whether distinct cells such as "101 205" or "1,10" list numbers, and are not one each.

    The parts of a list also stand alone in other cells, vary at its end, and never repeat in it.
    """
    for separator in " " if mark == "," else " ,":
        lists = [
            text.split(separator) for text in texts if separator in text and text[0].isdecimal()
        ]
        parts = {part for items in lists for part in items}
        if (
            len({items[-1] for items in lists}) > 1
            and all(part.isdecimal() for part in parts)
            and all(len(set(items)) == len(items) for items in lists)
            and len(parts.intersection(texts)) > 0.6 * len(parts)
        ):
            return True
    return False
