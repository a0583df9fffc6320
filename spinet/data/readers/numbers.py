"""Numbers as people write them: either decimal mark, grouped thousands, an accountant's minus."""

import re
import unicodedata
from collections.abc import Iterable

from spinet.data.table.values import NUMBER

MARKS = (".", ",")


def _pattern(mark: str) -> re.Pattern[str]:
    separator = "[ '\u2019" + ("," if mark == "." else ".") + "]"
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:{separator}[0-9]{{3}})+"
    return re.compile(
        rf"[+-]?(?:(?:{whole})(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][+-]?[0-9]+)?"
    )


_PATTERNS = {mark: _pattern(mark) for mark in MARKS}
_TO_PLAIN = {".": str.maketrans("", "", " '\u2019,"), ",": str.maketrans(",", ".", " '\u2019.")}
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


_NUMBER_LIKE = re.compile(r"[-+(\u2212]?[.,]?\d[\d.,' ]*(?:[eE][+-]?\d+)?[-)]?")
