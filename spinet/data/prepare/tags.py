"""One column of tags, such as `rock|guitar` or `["rock", "guitar"]`, into a column per tag."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spinet.core.errors import listing, quoted
from spinet.core.limits import Limits
from spinet.core.notices import Notice
from spinet.data.prepare.tag_lists import as_list
from spinet.data.prepare.tag_separators import (
    NO_SEPARATOR,
    SEPARATORS,
    find_separator,
    inseparable_parts,
    parts_of,
    parts_within,
    rejoined,
)
from spinet.data.table import Column
from spinet.data.table.values import fold, tidy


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
