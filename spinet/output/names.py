"""Users' names in the room that a figure has for them."""

import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import count, takewhile

SHORT = 6  # narrow characters: what fits inside a node

_PIECE = re.compile(r"[^\W_]{1,10}[\W_]{0,3}|[\W_]{1,3}")
_WORD = re.compile(r"[^\s_.,;:!?()\[\]/-]+")
_FEWEST_LETTERS = 3
_MOST_WORDS = 3  # the first letters of a longer name would say nothing


def one_line(name: str) -> str:
    """Join a name's lines, and drop the characters that XML cannot hold."""
    return " ".join(name.replace("\ufffe", "").replace("\uffff", "").split())


def isolated(name: str) -> str:
    """Keep a right-to-left name from reordering the text around it."""
    is_reversed = any(unicodedata.bidirectional(character) in ("R", "AL") for character in name)
    return f"\N{LRM}\N{FSI}{name}\N{PDI}" if is_reversed else name


def width_of(text: str) -> int:
    """Measure a text in narrow characters."""
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def wrapped(name: str, most: int) -> list[str]:
    return textwrap.wrap(name, most * len(name) // max(width_of(name), 1) or 1) or [""]


def shortened(names: Sequence[str], most: int) -> list[str]:
    """Cut names to about that width, and keep them distinct. What they share is cut first."""
    lines = list(map(one_line, names))
    pieces = [_PIECE.findall(line) for line in lines]
    cut = [
        line if width_of(line) <= most else _telling_parts(parts, pieces, most)
        for line, parts in zip(lines, pieces, strict=True)
    ]
    uses = Counter(cut)
    return [name if uses[name] == 1 else f"{name} ({at})" for at, name in enumerate(cut, start=1)]


def _telling_parts(name: list[str], everyone: list[list[str]], most: int) -> str:
    """Keep the pieces at which it parts from other names, and then those around the last one."""
    forks = {min(_n_shared([name, other]), len(name) - 1) for other in everyone if other != name}
    last = max(forks, default=0)
    wanted = [*sorted(forks, reverse=True), *range(last, len(name)), *range(last, -1, -1)]

    def text_of(kept: set[int]) -> str:
        parts = (piece if at in kept else "\0" for at, piece in enumerate(name))
        return re.sub("[ _]?\0+", "…", "".join(parts))

    kept: set[int] = set()
    for at in wanted:
        if kept and width_of(text_of(kept | {at})) > most:
            break
        kept.add(at)
    return text_of(kept)


def _n_shared(names: list[list[str]]) -> int:
    """The parts that all begin with."""
    return len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*names, strict=False))))


def abbreviated(names: Sequence[str], most: int = SHORT) -> list[str]:
    """Distinct names that fit inside a node. Where letters fail, long ones are numbered."""
    lines = list(map(one_line, names))
    words = [_WORD.findall(line) for line in lines]
    long = [parts for parts, line in zip(words, lines, strict=True) if width_of(line) > most]
    n_shared = _n_shared([parts[:-1] for parts in long]) if len(long) > 1 else 0
    short = [
        line if width_of(line) <= most else _first_letters(parts[n_shared:], most)
        for line, parts in zip(lines, words, strict=True)
    ]
    if all(short) and len(set(short)) == len(short):
        return short
    kept = {line for line in lines if 0 < width_of(line) <= most and lines.count(line) == 1}
    numbers = (str(n) for n in count(1) if str(n) not in kept)
    return [line if line in kept else next(numbers) for line in lines]


def _first_letters(words: list[str], most: int) -> str:
    """Abbreviate, as in SleTro, anxi12 and head. for headache. Empty if that fails."""
    if not 0 < len(words) <= _MOST_WORDS or any(width_of(word) > len(word) for word in words):
        return ""
    stem = words[-1].rstrip("0123456789")
    digits, words = words[-1][len(stem) :], [*words[:-1], *filter(None, [stem])]
    if len(digits) + len(words) > most or most < _FEWEST_LETTERS:
        return ""
    if len(words) == 1:  # Without its full stop, a word that lost a letter would read as a typo.
        return words[0][: most - len(digits)] + digits if digits else f"{words[0][: most - 2]}."
    return "".join(word[: (most - len(digits)) // len(words)].title() for word in words) + digits
