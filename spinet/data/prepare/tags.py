"""One column of tags, such as `rock|guitar` or `["rock", "guitar"]`, into a column per tag."""

import ast
import json
import warnings
from collections import defaultdict

import numpy as np

from spinet.core.errors import InvalidInputError, quoted
from spinet.core.limits import Limits
from spinet.core.notices import Notice
from spinet.data.table import Column
from spinet.data.table.values import as_text, fold, tidy

_SEPARATORS = "|;,"
_NONE = "\0"  # never in tidied text


def split_tags(column: Column, separator: str, limits: Limits) -> tuple[list[Column], list[Notice]]:
    texts = [as_text(level) for level in column.levels]
    lists = [_as_list(text) for text in texts]
    holders: dict[str, list[int]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for level in np.argsort(-column.counts, kind="stable"):  # the commonest spelling stands for all
        tags = lists[level]
        for tag in filter(None, map(tidy, texts[level].split(separator) if tags is None else tags)):
            holders[spellings.setdefault(fold(tag), tag)].append(level)
    limits.check_work(
        "max_labels", len(holders), "The column holds {} tags", "Keep the common ones"
    )

    positions, columns = column.positions(), []
    for tag in sorted(holders, key=fold):
        has_tag = np.zeros(column.n_levels + 1)
        has_tag[holders[tag]] = 1
        columns.append(Column.from_cells(tag, has_tag[positions]))
    how = f"split at {separator!r}" if separator != _NONE else "read as lists"
    if separator == _NONE and not any(lists):
        how = "read as one tag per row"
    message = (
        f"{quoted(column.name)} was {how}, giving {len(columns)} labels. Letter case is ignored."
    )
    if column.n_missing:
        message += f" Its {column.n_missing} blank rows have no label."
    return columns, [Notice("tags", message)]


def _as_list(text: str) -> list[str] | None:
    """A list as JSON writes it, or as Python prints it."""
    if not (text.startswith("[") and text.endswith("]")):
        return None
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):
                items = parse(text.replace("' '", "', '"))  # NumPy prints no commas
            return [as_text(i) if isinstance(i, float) else str(i) for i in items if i is not None]
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return text[1:-1].split(",")


def find_separator(column: Column) -> str:
    texts = [text for text in map(as_text, column.levels) if _as_list(text) is None]
    for separator in _SEPARATORS:
        if any(separator in text for text in texts):
            return separator
    for separator in " /+":
        parts = [part for text in texts for part in text.split(separator)]
        if len(parts) > len(texts) >= len(set(parts)):
            example = next(text for text in texts if separator in text)
            raise InvalidInputError(
                f"In {quoted(column.name)}, {quoted(example)} could be one tag or several. Set "
                f'tag_separator to "{separator}" to split it, or to "|" to keep it whole.',
                "/tag_separator",
            )
    return _NONE
