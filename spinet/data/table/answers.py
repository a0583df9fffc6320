"""What an answer means, and when two spellings are the same answer. answers.tsv has the words."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from spinet.data.table.values import CURRENCY_SIGNS, Value, as_number, fold

# Beside a blank these are ticks, and beside a tick they are a no.
CROSSES = frozenset("x\u00d7\u2612\u2715\u2716\u2717\u2718\u274c\u274e")

_ACCENTS = re.compile("[\u0300-\u036f\ufe0f]")
_NUMBERING = re.compile(
    r"^[(\[]?(?:-?\d{1,3}|[a-z](?=\)|\.\s))(?:\s*[-\u2013.,:=)\]]+\s*|\s+)(?=\D)"
    r"|\s*(?:[(\[]-?\d{1,3}[)\]]|[-\u2013:=]\s*\d{1,3})$"
)
_CLAUSE_END = re.compile(r"\s*[,;:/(]|\s-\s")
_NEGATION = re.compile(r"(no|not|non|none|never)\b")
_NEGATING_PREFIX = re.compile(r"^(un|dis|non|in)-?")
_LONGEST = 60


def polarity(value: Value) -> int | None:
    """1 for a usual spelling of yes, 0 for one of no, and otherwise None."""
    if (number := as_number(value)) is not None:
        return int(number) if number in (0, 1) else None
    yes, no, _ = _vocabulary()
    word = plain_word(str(value))
    return 1 if word in yes else 0 if word in no else None


def is_non_answer(value: Value) -> bool:
    """Whether a value declines to answer, as "don't know" and "refused" do."""
    return isinstance(value, str) and plain_word(value) in _vocabulary()[2]


def leaning(answer: str) -> int | None:
    """Like `polarity`, also for a phrase such as "Yes, often" or "Not at all"."""
    word = plain_word(answer)
    if len(word) == 1 and word.isascii() and word.isalpha():
        return None  # it may be an initial, as in F and M
    if is_non_answer(answer):
        return None
    for part in (word, _CLAUSE_END.split(word)[0]):
        if as_number(part) is None and (meaning := polarity(part)) is not None:
            return meaning
    return 0 if _NEGATION.match(word) else None


def negates(answer: str, other: str) -> bool:
    """Whether one answer is the other with a negating prefix, as "unemployed" is."""
    word, stem = plain_word(answer), plain_word(other)
    return word != stem and _NEGATING_PREFIX.sub("", word) == stem


def plain_word(text: str) -> str:
    """Strip case, accents, and the numbering of "1 - Yes" or "No (2)"."""
    return text if len(text) > _LONGEST else _plain_word(text)


@lru_cache(maxsize=4096)
def _plain_word(text: str) -> str:
    word = _ACCENTS.sub("", unicodedata.normalize("NFD", fold(text))).replace("\u2019", "'")
    return _NUMBERING.sub("", word).rstrip(".!\u3002")


@cache
def _vocabulary() -> tuple[set[str], set[str], set[str]]:
    columns: tuple[set[str], ...] = (set(), set(), set())
    for line in Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            for words, cell in zip(columns, line.split("\t")[1:], strict=False):
                words.update(map(plain_word, cell.split("|")))
    yes, no, neither = columns
    return yes - no, no - yes, neither


class Lookup:
    """Finds a value as it is, in another case, as a code's number, or as another yes or no."""

    def __init__(self, levels: Sequence[Value]) -> None:
        self._exact = {level: at for at, level in enumerate(levels)}
        texts = {level: at for level, at in self._exact.items() if isinstance(level, str)}
        self._folded = {fold(text): at for text, at in texts.items()}
        self._codes = {
            as_number(text.strip(f"{CURRENCY_SIGNS} ")): at for text, at in texts.items()
        }
        are_answers = all(polarity(level) is not None for level in levels)
        self._meant = {polarity(v): at for at, v in enumerate(levels)} if are_answers else {}

    def __call__(self, value: Value) -> int | None:
        if value in self._exact:
            return self._exact[value]
        if not isinstance(value, str):
            found = self._codes.get(value)
        elif (number := as_number(value)) is not None and number in self._exact:
            found = self._exact[number]
        else:
            found = self._folded.get(fold(value))
        return self._meant.get(polarity(value)) if found is None else found
