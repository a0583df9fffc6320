"""A file with one row per person and columns for each wave, turned into one row per wave."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from spinet.data.table import Column, Table

Waves = list[list[str]]

_WORDS = {"pre": 0, "baseline": 0, "before": 0, "post": 1, "after": 1, "followup": 2, "fu": 2}
_NAMED_MARK = re.compile(
    rf"(?i)(?:^|[\W_])(?:(?:t|w|wave|time|visit)[_ ]?(\d+)|({'|'.join(_WORDS)}))(?=$|[\W_])"
    r"|(?<=[a-z\d])(?-i:[TW])(\d+)$"
)
_BARE_MARK = re.compile(r"[._ ]?(\d+)$")


class LongTable(NamedTuple):
    table: Table
    nodes: list[str]
    wave: str  # the name of the column that numbers the waves
    person: str  # and of the one that numbers the rows of the wide table


def as_long(table: Table, waves: Waves) -> LongTable:
    """Put the waves below each other. Every other column repeats."""
    listed = table.select(chain(*waves), "/waves")
    by_node = [listed[at :: len(waves[0])] for at in range(len(waves[0]))]
    others = [column for column in table.columns if column not in listed]
    taken, n_waves = {column.name for column in others}, len(waves)
    nodes = [_shared_name([column.name for column in columns]) for columns in by_node]
    if "" in nodes or len(set(nodes) - taken) < len(nodes):
        nodes = [columns[0].name for columns in by_node]
    wave, person = (_unused(name, {*taken, *nodes}) for name in ("wave", "row"))
    columns = [
        *(_stacked(name, columns) for name, columns in zip(nodes, by_node, strict=True)),
        *(_stacked(column.name, [column] * n_waves) for column in others),
        Column.from_cells(wave, np.arange(1.0, n_waves + 1).repeat(table.n_rows)),
        Column.from_cells(person, np.tile(np.arange(1.0, table.n_rows + 1), n_waves)),
    ]
    lines = np.tile(table.line_numbers, n_waves)
    return LongTable(replace(table, columns=columns, lines=lines), nodes, wave, person)


def find_waves(names: Sequence[str], *, is_expected: bool) -> Waves | None:
    """Group names such as sad_t1 and sad_t2. A bare number counts if waves are expected."""
    for mark in (_NAMED_MARK, _BARE_MARK)[: 1 + is_expected]:
        by_stem: dict[str, dict[int, str]] = defaultdict(dict)
        for name in names:
            if found := mark.search(name):
                text = next(filter(None, found.groups())).lower()
                stem = name[: found.start()] + name[found.end() :]
                by_stem[stem][_WORDS[text] if text in _WORDS else int(text)] = name
        numbers = max(map(sorted, by_stem.values()), key=len, default=[])
        items = [columns for columns in by_stem.values() if sorted(columns) == numbers]
        if len(numbers) > 1 and len(items) > 1:
            return [[columns[number] for columns in items] for number in numbers]
    return None


def _shared_name(names: list[str]) -> str:
    for mark in (_NAMED_MARK, _BARE_MARK):
        if len(stems := {mark.sub("", name, count=1).strip("._- ") for name in names}) == 1:
            return stems.pop()
    return ""


def _unused(name: str, taken: set[str]) -> str:
    return _unused(f"{name}_", taken) if name in map(str.lower, taken) else name


def _stacked(name: str, columns: Sequence[Column]) -> Column:
    first, categories = columns[0], None
    if any(column.categories is not None for column in columns):
        by_wave = (column.categories or column.levels for column in columns)
        categories = list(dict.fromkeys(chain(*sorted(by_wave, key=len, reverse=True))))
        positions = {category: at for at, category in enumerate(categories)}
        parts = [column.recode([positions[v] for v in column.levels]).dense() for column in columns]
    else:
        parts = [column.dense() for column in columns]
    return replace(
        Column.from_cells(name, np.concatenate(parts), categories),
        label=first.label,
        value_labels={
            code: text for column in columns for code, text in column.value_labels.items()
        },
        is_ordered=all(column.is_ordered for column in columns),
        unnamed=first.unnamed,
    )
