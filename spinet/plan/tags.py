"""One column of tags, such as `rock|guitar` or `["rock", "guitar"]`, into a column per tag."""

import ast
import json
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spinet.core.errors import InvalidInputError, listing, quoted
from spinet.core.limits import Limits
from spinet.core.notices import Notice
from spinet.data.table import Column
from spinet.data.table.values import NUMBER, fold, tidy

NO_SEPARATOR = "\0"  # never in tidied text
# On a tie the first wins. After the line break come those of Chinese, Japanese and Arabic.
SEPARATORS = "|;,\n\t\uff5c\uff1b\uff0c\u3001\uff64\u061b\u060c"

_FEWEST_TOGETHER = 3  # two rare tags can meet in fewer rows by chance

Neighbours = set[tuple[str, str]]
_QUOTED = r"""(?:[\w.]+\()?(?P<quoted>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')\)?"""
_ITEM = re.compile(rf"\s*+(?:{_QUOTED}(?=[\s,]|$)|(?P<bare>[^,\[\]{{}}]++))\s*+,?", re.DOTALL)
_LIST = re.compile(
    r"(?:array\(|frozenset\()?(?:\[(?P<square>.*)\]|\{(?P<curly>.*)\})(?:, dtype=.*\)|\))?"
    r"|(?:c|list|set)\((?P<call>.*)\)|\((?P<round>.*)\)|character\(0\)",
    re.DOTALL,
)
_NOTHING = ("null", "NULL", "None", "NA", "nan")


class Tags(NamedTuple):
    separator: str
    columns: list[Column]
    notices: list[Notice]


def split_tags(
    column: Column, separator: str | None, limits: Limits, known: Sequence[str] = ()
) -> Tags:
    """`known` are the tags of a trained classifier, which stay whole."""
    texts, positions = column.as_written()
    counts, lists = np.bincount(positions), [as_list(text) for text in texts]
    gaps = set(positions[column.positions() == column.n_levels].tolist())
    plain = {texts[at]: n for at, n in enumerate(counts) if lists[at] is None and at not in gaps}
    is_given = separator is not None
    separator = separator or find_separator(column.name, plain)
    neighbours = set()
    if separator == ",":
        neighbours = parts_within(known) if is_given or known else inseparable_parts(plain)

    holders: dict[str, list[int]] = defaultdict(list)
    spellings: dict[str, str] = {}
    # The commonest spelling stands for all. A cell such as "null" is a tag if other cells have it.
    for at in sorted(range(len(texts)), key=lambda at: (at in gaps, -counts[at])):
        listed = lists[at]
        tags = rejoined(parts_of(texts[at], separator), neighbours) if listed is None else listed
        for tag in filter(None, map(tidy, tags)):
            if at not in gaps or fold(tag) in spellings:
                holders[spellings.setdefault(fold(tag), tag)].append(at)
    limits.check_work(
        "max_labels", len(holders), "The column holds {} tags", "Keep the common ones"
    )

    columns = []
    for tag in sorted(holders, key=fold):
        has_tag = np.zeros(len(texts))
        has_tag[holders[tag]] = 1
        columns.append(Column.from_cells(tag, has_tag[positions]))
    notices = [_summary(column, separator, len(columns), has_lists=any(lists))]
    if joined := [tag for tag in holders if parts_within([tag]) & neighbours and not known]:
        message = (
            f"Parts that only ever occur together are one label: {listing(joined)}. Set "
            'tag_separator to "," to split at every comma.'
        )
        notices.append(Notice("tags-joined", message).with_values(labels=joined))
    return Tags(separator, columns, notices + _strays(columns, separator))


def _summary(column: Column, separator: str, n_labels: int, *, has_lists: bool) -> Notice:
    how = f"split at {separator!r}"
    if separator == NO_SEPARATOR:
        how = "read as lists" if has_lists else "read as one tag per row"
    message = f"{quoted(column.name)} was {how}, giving {n_labels} labels. Letter case is ignored."
    if column.n_missing:
        message += f" Its {column.n_missing} blank rows have no label."
    return Notice("tags", message)


def _strays(tags: Sequence[Column], separator: str) -> list[Notice]:
    """Labels that hold another separator, and are rare or have other labels for their pieces."""
    names = {fold(tag.name) for tag in tags}

    def is_stray(tag: Column, other: str) -> bool:
        is_rare = len(tag.rows) <= 2 and separator != NO_SEPARATOR
        return is_rare or not names.isdisjoint(parts_of(fold(tag.name), other))

    others = SEPARATORS.replace(separator, "")
    strays = [tag.name for tag in tags if any(s in tag.name and is_stray(tag, s) for s in others)]
    message = (
        f"These labels hold another separator, and may be several tags each: {listing(strays)}. "
        "If they are, write them as the other rows do."
    )
    return [Notice("stray-separator", message, "warning")] if strays else []


def parts_of(text: str, separator: str) -> list[str]:
    return [part for part in map(tidy, text.split(separator)) if part]


def find_separator(name: str, rows_by_text: Mapping[str, int]) -> str:
    """The one in the most rows, unless it only stands inside tags that another separates."""
    n_rows = {s: sum(n for text, n in rows_by_text.items() if s in text) for s in SEPARATORS}
    found = sorted(filter(n_rows.get, SEPARATORS), key=n_rows.__getitem__, reverse=True)
    for separator in found:
        others = (other for other in found if other != separator)
        if not any(_stands_inside(separator, other, rows_by_text) for other in others):
            return separator
    if found:
        return found[0]
    for separator in " /+":
        parts = [part for text in rows_by_text for part in text.split(separator)]
        if len(parts) > len(rows_by_text) >= len(set(parts)):
            example = next(text for text in rows_by_text if separator in text)
            raise InvalidInputError(
                f"In {quoted(name)}, {quoted(example)} could be one tag or several. Set "
                f'tag_separator to "{separator}" to split it, or to "|" to keep it whole.',
                "/tag_separator",
            ).as_case("unclear-separator", column=name, example=example, separator=separator)
    return NO_SEPARATOR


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


def as_list(text: str) -> list[str] | None:
    """Parse a list as JSON, Python, NumPy, R or Postgres writes it. None if the text is no list."""
    if not (found := _LIST.fullmatch(text)):
        return None
    inside = next((part for part in found.groups() if part), "").strip()
    if all(map(NUMBER.fullmatch, inside.split())):  # NumPy prints no commas
        inside = ",".join(inside.split())
    items, at = [], 0
    while at < len(inside):
        if not (item := _ITEM.match(inside, at)):
            return None
        items.append(item)
        at = item.end()
    bare = [item["bare"].strip() for item in items if item["bare"]]
    if found["round"] and bare and "," not in found["round"]:
        return None  # such as "(none)"
    # Where all are whole floats, the ".0" is the type's, and not the tag's.
    suffix = ".0" if all(re.fullmatch(r"[1-9]\d*\.0|0\.0", word) for word in bare) else ""
    words = [word.removesuffix(suffix) for word in bare if word not in _NOTHING]
    if found["call"]:
        words = [re.sub(r"^(\d+)L$", r"\1", word) for word in words]  # R's integers
    return [_unquote(item["quoted"]) for item in items if item["quoted"]] + words


def _unquote(literal: str) -> str:
    if "\\" in literal:
        for parse in (json.loads, ast.literal_eval):
            try:
                with warnings.catch_warnings(action="ignore"):
                    return str(parse(literal))
            except (ValueError, SyntaxError):
                continue
    return literal[1:-1]
