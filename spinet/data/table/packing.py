"""A table as it is stored. A column of 0 and 1 takes a bit per row."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from spinet.archive.format import Archive
from spinet.core.arrays import Array, Integers
from spinet.core.notices import Notice
from spinet.data.table.column import Column, Spellings
from spinet.data.table.table import Table
from spinet.data.table.values import Value


@dataclass(frozen=True)
class PackedColumn:
    name: str
    rows: Array  # int32 row numbers, or uint8 with a bit per row
    cells: Array | None  # None if all are 1
    categories: list[Value] | None
    value_labels: list[list[Value]]
    unnamed: bool
    label: str | None = None
    is_ordered: bool = False
    spellings: Spellings | None = None
    missing_ranges: list[list[Value]] = field(default_factory=list)
    repeats: str | None = None


@dataclass(frozen=True)
class PackedTable:
    n_rows: int
    columns: list[PackedColumn]
    labels: list[str] | None
    notices: list[Notice]
    open_ended: bool
    lines: Integers | None = None
    options: dict[str, Any] = field(default_factory=dict)


_ARCHIVE = Archive(PackedTable, PackedColumn, Spellings, Notice)


def dump_table(table: Table) -> bytes:
    columns = [_pack(column) for column in table.columns]
    return _ARCHIVE.dump(
        PackedTable(
            table.n_rows,
            columns,
            table.labels,
            table.notices,
            table.open_ended,
            table.lines,
            table.options,
        )
    )


def load_table(payload: bytes) -> Table:
    return unpacked(load_packed(payload))


def load_packed(payload: bytes) -> Any:
    return _ARCHIVE.load(payload)


def unpacked(packed: PackedTable) -> Table:
    columns = [_unpack(column, packed.n_rows) for column in packed.columns]
    return Table(
        columns,
        packed.labels,
        packed.notices,
        packed.open_ended,
        lines=packed.lines,
        options=packed.options,
    )


def _pack(column: Column) -> PackedColumn:
    rows: Array = column.rows.astype(np.int32, copy=False)
    if 32 * len(rows) > column.n_rows:
        is_stored = np.zeros(column.n_rows, bool)
        is_stored[slice(None) if len(rows) == column.n_rows else rows.astype(np.intp)] = True
        rows = np.packbits(is_stored)
    labels: list[list[Value]] = [list(pair) for pair in column.value_labels.items()]
    cells = None if np.all(column.cells == 1) else _narrowed(column.cells)
    return PackedColumn(
        column.name,
        rows,
        cells,
        column.categories,
        labels,
        column.unnamed,
        column.label,
        column.is_ordered,
        column.spellings,
        column.missing_ranges,
        column.repeats,
    )


def _narrowed(cells: Array) -> Array:
    for part in (cells[:100], cells):  # the first few usually tell
        with np.errstate(over="ignore"):
            narrow = part.astype(np.float32)
        if not np.all((narrow == part) | np.isnan(narrow)):
            return cells
    return narrow


def _unpack(packed: PackedColumn, n_rows: int) -> Column:
    rows = packed.rows
    if rows.dtype == np.uint8:
        rows = np.flatnonzero(np.unpackbits(rows).view(bool)).astype(np.int32)
    cells = np.ones(len(rows)) if packed.cells is None else packed.cells.astype(float, copy=False)
    labels = {code: str(label) for code, label in packed.value_labels}
    return Column(
        packed.name,
        n_rows,
        rows,
        cells,
        packed.categories,
        labels,
        packed.unnamed,
        packed.label,
        packed.is_ordered,
        packed.spellings,
        packed.missing_ranges,
        packed.repeats,
    )
