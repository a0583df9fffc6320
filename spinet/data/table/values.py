"""Single values: how text is tidied, and what is a number."""

import re
import unicodedata
from typing import TypeAlias

Value: TypeAlias = float | str

NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
CURRENCY_SIGNS = "$€£¥₹₩₽₺₪"
LONG_WHOLE = 10**15  # from here on, a float may lose an ID's last digits
CODE = re.compile(r"0[0-9][0-9.]*|[0-9]{16,}")  # digits that a number would not keep

_MISSING_CODE = re.compile(r"-?(?:[789]|9+[5-9]|66+|77+|88+)|-[1-6]")
_INVISIBLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff\ud800-\udfff]")
_WIDE_SPACE = re.compile("[\u00a0\u2009\u202f\u3000]")


def tidy(text: str) -> str:
    """Remove what a reader cannot see: outer spaces, control codes, the way accents are stored."""
    if not (text.isascii() and text.isprintable()):
        text = _WIDE_SPACE.sub(
            " ", _INVISIBLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
        )
        text = unicodedata.normalize("NFC", text)
    return text.strip()


def fold(text: str) -> str:
    """The form in which two spellings of one word are equal."""
    return text.lower() if text.isascii() else unicodedata.normalize("NFKC", text).casefold()


def sort_key(value: Value) -> tuple[bool, Value]:
    """Numbers first, then words in any letter case."""
    return (True, fold(value)) if isinstance(value, str) else (False, value)


def as_value(given: float | str) -> Value:
    """A value from a request, as it would have been read from a file."""
    if not isinstance(given, str):
        return float(given)
    text = tidy(given)
    return float(text) if NUMBER.fullmatch(text) and not CODE.fullmatch(text) else text


def as_number(value: Value) -> float | None:
    """A number as it is, and that of a code such as "007"."""
    if not isinstance(value, str):
        return value
    return float(value) if NUMBER.fullmatch(value) else None


def as_given(value: Value | None) -> int | Value | None:
    """Convert a value for an answer, in which a whole number has no decimal point."""
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 2**53
    return int(value or 0) if is_whole else value


def as_text(value: Value) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"


def has_form_of_code(text: str) -> bool:
    """Whether a number is written as codes for a missing answer are, such as -9 or 999."""
    return bool(_MISSING_CODE.fullmatch(text))
