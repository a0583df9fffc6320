"""Which sign stands between the tags of a cell, and which signs are part of a tag."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise

from spinet.core.errors import InvalidInputError, quoted
from spinet.data.table.values import fold, tidy

NO_SEPARATOR = "\0"  # never in tidied text
# On a tie the first wins. After the line break come those of Chinese, Japanese and Arabic.
SEPARATORS = "|;,\n\t\uff5c\uff1b\uff0c\u3001\uff64\u061b\u060c"

_BRACKETS = ("><", "][", ")(", "}{")
_MOST_SIGNS = 30
_FEWEST_TOGETHER = 3  # two rare tags can meet in fewer rows by chance


Neighbours = set[tuple[str, str]]


def parts_of(text: str, separator: str) -> list[str]:
    if separator in _BRACKETS:
        text = text.removeprefix(separator[1]).removesuffix(separator[0])
    parts: list[str] = []
    for piece in text.split(separator):
        if piece:
            parts.append(piece)
        elif parts and separator in ("#", "+") and re.fullmatch(r"\s*\w[#+]?", parts[-1]):
            parts[-1] += separator  # as in "C#" and "C++"
    return [part for part in map(tidy, parts) if part]


def find_separator(name: str, rows_by_text: Mapping[str, int], listed: Collection[str] = ()) -> str:
    """The one in the most rows, unless it only stands inside tags that another separates.

    `listed` are tags that are known from other cells.
    """
    n_rows = {s: sum(n for text, n in rows_by_text.items() if s in text) for s in SEPARATORS}
    found = sorted(filter(n_rows.get, SEPARATORS), key=n_rows.__getitem__, reverse=True)
    sign, n_joined = _joining_sign(rows_by_text, listed)
    if n_joined > max(n_rows.values()):
        return sign
    for separator in found:
        others = (other for other in found if other != separator)
        if not any(_stands_inside(separator, other, rows_by_text) for other in others):
            return separator
    if found:
        return found[0]
    for separator in " /+#&~^*":
        parts = [part for text in rows_by_text for part in parts_of(text, separator)]
        if len(parts) > len(rows_by_text) >= len(set(parts)):
            example = next(text for text in rows_by_text if separator in text)
            raise InvalidInputError(
                f"In {quoted(name)}, {quoted(example)} could be one tag or several. Set "
                f'tag_separator to "{separator}" to split it, or to "|" to keep it whole.',
                "/tag_separator",
            ).as_case("unclear-separator", column=name, example=example, separator=separator)
    return NO_SEPARATOR


def _joining_sign(rows_by_text: Mapping[str, int], listed: Collection[str]) -> tuple[str, int]:
    """Find the sign that joins tags which also stand alone, and count the rows in which it does."""
    runs = Counter(run for text in rows_by_text for run in re.findall(r"[\W_]+", text))
    common = [run for run, _ in runs.most_common(_MOST_SIGNS) if run.strip()]
    signs = [*sorted(map(str.strip, common), key=len, reverse=True), *common]
    best = NO_SEPARATOR, 0
    for sign in dict.fromkeys([*signs, *"".join(signs).replace(" ", "")]):
        parts = {text: parts_of(fold(text), sign) for text in rows_by_text}
        alone = {own[0] for own in parts.values() if len(own) == 1} | set(map(fold, listed))
        split = [text for text, own in parts.items() if len(own) > 1]
        n_borne_out = sum(alone.issuperset(parts[text]) for text in split)
        n_rows = sum(rows_by_text[text] for text in split)
        is_usual = not set(sign).isdisjoint(SEPARATORS)
        if 2 * n_borne_out >= len(split) and n_rows > best[1] and not is_usual:
            best = sign, n_rows
    return best


def _stands_inside(separator: str, other: str, texts: Iterable[str]) -> bool:
    """Split at `other`, the tags that hold `separator` recur whole, and their pieces never."""
    tags = Counter(fold(tag) for text in texts for tag in parts_of(text, other))
    holders = [tag for tag in tags if separator in tag]
    pieces = (piece for tag in holders for piece in parts_of(tag, separator))
    return any(tags[tag] > 1 for tag in holders) and tags.keys().isdisjoint(pieces)


def inseparable_parts(rows_by_text: Mapping[str, int]) -> Neighbours:
    """Parts that only ever follow each other, as in the option "sad, down or hopeless"."""
    alone, together = Counter[str](), Counter[tuple[str, str]]()
    for text, n_rows in rows_by_text.items():
        parts = parts_of(fold(text), ",")
        for part in parts:
            alone[part] += n_rows
        for pair in pairwise(parts):
            together[pair] += n_rows * (", ".join(pair) in fold(text))
    return {
        (a, b) for (a, b), n in together.items() if n == alone[a] == alone[b] >= _FEWEST_TOGETHER
    }


def parts_within(tags: Iterable[str]) -> Neighbours:
    return {pair for tag in tags for pair in pairwise(parts_of(fold(tag), ","))}


def rejoined(parts: list[str], neighbours: Neighbours) -> list[str]:
    tags = parts[:1]
    for before, part in pairwise(parts):
        if (fold(before), fold(part)) in neighbours:
            tags[-1] += f", {part}"
        else:
            tags.append(part)
    return tags
