"""Columns of tags, such as `rock|guitar` or `["rock", "guitar"]`, into a column per tag."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from spinet.core.arrays import Integers
from spinet.core.errors import InvalidInputError, listing, quoted
from spinet.core.limits import Limits
from spinet.core.notices import Notice
from spinet.data.table import Column
from spinet.data.table.values import fold, tidy
from spinet.plan.separators import (
    NO_SEPARATOR,
    SEPARATORS,
    find_separator,
    inseparable_parts,
    parts_of,
    parts_within,
    rejoined,
)
from spinet.plan.tag_lists import NamelessTagError, as_list, as_vectors

_PUNCTUATION = " .,;:!?'\"\u3002"


class Tags(NamedTuple):
    separator: str
    columns: list[Column]
    notices: list[Notice]


@dataclass(frozen=True)
class _Cells:
    """The distinct cells of some columns, as they were written."""

    counts: Counter[str]
    gaps: set[str]  # those that mean missing
    numbers: dict[str, int]
    by_row: Integers  # (columns, rows) of `numbers`

    @staticmethod
    def of(columns: Sequence[Column]) -> "_Cells":
        counts, gaps, numbers, by_row = Counter[str](), set[str](), dict[str, int](), []
        for column in columns:
            written, positions = column.as_written()
            texts = list(map(tidy, written))
            for text, count in zip(texts, np.bincount(positions).tolist(), strict=True):
                counts[text] += count
                numbers.setdefault(text, len(numbers))
            gaps.update(texts[at] for at in np.unique(positions[column.gaps]))
            by_row.append(np.array([numbers[text] for text in texts])[positions])
        return _Cells(counts, gaps, numbers, np.array(by_row))

    def flagged(self, name: str, texts: Iterable[str]) -> Column:
        """Make a column that is 1 in the rows with any of these cells."""
        is_holder = np.zeros(len(self.numbers))
        is_holder[[self.numbers[text] for text in texts]] = 1
        return Column.from_cells(name, is_holder[self.by_row].max(axis=0))


def split_tags(
    sources: Sequence[Column], separator: str | None, limits: Limits, known: Sequence[str] = ()
) -> Tags:
    """`known` are the tags of a trained classifier, which stay whole."""
    name, cells = sources[0].name, _Cells.of(sources)
    filled = [text for text in cells.counts if text not in cells.gaps]
    if vectors := as_vectors(filled):
        bits = enumerate(zip(*vectors.values(), strict=True))
        columns = [cells.flagged(str(at), compress(vectors, has)) for at, has in bits]
        _check_count(len(columns), limits)
        how = "read as vectors of 0 and 1, by position"
        return Tags(NO_SEPARATOR, columns, [_summary(sources, how, len(columns))])

    lists = {text: own for text in filled if (own := _listed(name, text)) is not None}
    plain = {text: cells.counts[text] for text in filled if text not in lists}
    is_given = separator is not None
    separator = separator or find_separator(name, plain, set(chain(*lists.values())))
    neighbours = set()
    if separator == ",":
        neighbours = parts_within(known) if is_given or known else inseparable_parts(plain)

    holders: dict[str, list[str]] = defaultdict(list)
    spellings: dict[str, str] = {}
    # The commonest spelling stands for all. A cell such as "null" is a tag if other cells have it.
    for text in sorted(cells.counts, key=lambda text: (text in cells.gaps, -cells.counts[text])):
        tags = lists[text] if text in lists else rejoined(parts_of(text, separator), neighbours)
        for tag in filter(None, map(tidy, tags)):
            if text not in cells.gaps or fold(tag) in spellings:
                holders[spellings.setdefault(fold(tag), tag)].append(text)
    _check_count(len(holders), limits)
    columns = [cells.flagged(tag, holders[tag]) for tag in sorted(holders, key=fold)]

    how = f"split at {separator!r}"
    if separator == NO_SEPARATOR:
        how = "read as lists" if any(lists.values()) else "read as one tag per cell"
    notices = [_summary(sources, how, len(columns))]
    if joined := [tag for tag in holders if parts_within([tag]) & neighbours and not known]:
        message = (
            f"Parts that only ever occur together are one label: {listing(joined)}. Set "
            'tag_separator to "," to split at every comma.'
        )
        notices.append(Notice("tags-joined", message).with_values(labels=joined))
    return Tags(separator, columns, notices + _strays(columns, separator) + _near_copies(columns))


def _check_count(n_tags: int, limits: Limits) -> None:
    limits.check_work("max_labels", n_tags, "The column holds {} tags", "Keep the common ones")


def _listed(name: str, text: str) -> list[str] | None:
    try:
        return as_list(text)
    except NamelessTagError as error:
        raise InvalidInputError(
            f'Give each object in {quoted(name)} a field "name", or list the tags as text. No '
            f"field of {quoted(str(error))} names a tag.",
            "/labels",
        ).as_case("nameless-tag", column=name) from None


def _summary(sources: Sequence[Column], how: str, n_labels: int) -> Notice:
    subject = f"{listing([column.name for column in sources])} {'were' if sources[1:] else 'was'}"
    message = f"{subject} {how}, giving {n_labels} labels. Letter case is ignored."
    if n_blank := int(np.all([np.isnan(column.dense()) for column in sources], axis=0).sum()):
        message += f" Its {n_blank} blank rows have no label."
    return Notice("tags", message)


def _near_copies(tags: Sequence[Column]) -> list[Notice]:
    """Find the tags that differ from a commoner one only by punctuation, as a slip does."""
    commonest: dict[str, str] = {}
    pairs = []
    for tag in sorted(tags, key=lambda tag: -len(tag.rows)):
        bare = re.sub(r"[\s_-]+", " ", fold(tag.name).strip(_PUNCTUATION))
        if bare and (usual := commonest.setdefault(bare, tag.name)) != tag.name:
            pairs.append((tag.name, usual))
    message = (
        f"These labels differ only by punctuation, with the rarer one first: {listing(pairs)}. "
        "If they mean the same, write them alike."
    )
    return [Notice("similar-tags", message, "warning")] if pairs else []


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
