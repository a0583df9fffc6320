"""Single values: how text is tidied, what means yes or no, and when two values are the same."""

import re
import unicodedata
from collections.abc import Sequence
from typing import TypeAlias

Value: TypeAlias = float | str

NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")

_INVISIBLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff\ud800-\udfff]")
_WIDE_SPACE = re.compile("[\u00a0\u2009\u202f\u3000]")

_PAIRS = """
    yes/no y/n true/false t/f on/off +/- present/absent positive/negative pos/neg correct/incorrect
    right/wrong pass/fail agree/disagree checked/unchecked yea/nay aye/nay
    ja/nein j/n wahr/falsch oui/non vrai/faux sí/no si/no sì/no verdadero/falso vero/falso sim/não
    verdadeiro/falso ja/nee waar/onwaar ja/nej tak/nie prawda/fałsz да/нет истина/ложь
    是/否 はい/いいえ
"""
_POLARITY: dict[Value, int] = {1.0: 1, 0.0: 0} | {
    word: meaning
    for pair in _PAIRS.split()
    for word, meaning in zip(pair.split("/"), (1, 0), strict=True)
}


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


def polarity(value: Value) -> int | None:
    """1 for a usual spelling of yes, 0 for one of no, and otherwise None."""
    return _POLARITY.get(fold(value).removesuffix(".") if isinstance(value, str) else value)


def as_value(given: float | str) -> Value:
    """A value from a request, as it would have been read from a file."""
    if not isinstance(given, str):
        return float(given)
    text = tidy(given)
    return float(text) if NUMBER.fullmatch(text) else text


def as_given(value: Value | None) -> int | Value | None:
    """For an answer, in which a whole number has no decimal point."""
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 2**53
    return int(value or 0) if is_whole else value


def as_text(value: Value) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"


class Lookup:
    """Finds a value among levels: as it is, else in another case, else as another yes or no."""

    def __init__(self, levels: Sequence[Value]) -> None:
        self._exact = {level: at for at, level in enumerate(levels)}
        self._folded = {
            fold(level): at for level, at in self._exact.items() if isinstance(level, str)
        }
        meanings = [polarity(level) for level in levels]
        self._meant = {} if None in meanings else {m: at for at, m in enumerate(meanings)}

    def __call__(self, value: Value) -> int | None:
        if value in self._exact:
            return self._exact[value]
        if isinstance(value, str) and fold(value) in self._folded:
            return self._folded[fold(value)]
        return self._meant.get(polarity(value))
