"""A stored dataset."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from app.archive import Archive
from app.arrays import Array, Integers
from app.kinds.base import ObjectType, Product, Stored, example
from app.notices import Notice
from app.table import Column, Kind, Table

_SHOWN_LEVELS = 20


class ColumnView(BaseModel):
    name: str
    kind: Kind
    n_missing: int
    levels: list[int | float | str] | None = Field(
        description=f"The distinct values, or null if there are over {_SHOWN_LEVELS}."
    )


class DatasetSummary(Stored):
    name: str | None
    n_rows: int
    n_columns: int
    labels: list[str] | None


class Dataset(DatasetSummary):
    model_config = example(
        id="3f2a9c1e7b5d4068",
        created_at="2027-01-05T09:30:00Z",
        notices=[],
        name="symptoms.csv",
        n_rows=800,
        n_columns=1,
        labels=None,
        columns=[{"name": "worry", "kind": "binary", "n_missing": 0, "levels": [0, 1]}],
    )

    columns: list[ColumnView]


@dataclass(frozen=True)
class PackedTable:
    """All columns' cells end to end, as thousands of small arrays would be slow to store."""

    n_rows: int
    columns: list[dict[str, Any]]
    starts: Integers
    rows: Integers
    cells: Array  # in the narrowest type that loses nothing
    labels: list[str] | None
    notices: list[Notice]
    open_ended: bool


_ARCHIVE = Archive(PackedTable, Notice)


def dataset_product(table: Table, name: str | None) -> Product:
    fields = {
        "name": name,
        "n_rows": table.n_rows,
        "n_columns": len(table.columns),
        "labels": table.labels,
        "notices": table.notices,
        "columns": [_describe(column) for column in table.columns],
    }
    return DATASET.product(fields, _ARCHIVE.dump(_pack(table)))


def _describe(column: Column) -> ColumnView:
    levels = None
    if column.n_levels <= _SHOWN_LEVELS:
        levels = [
            int(v) if isinstance(v, float) and v.is_integer() and abs(v) < 2**53 else v
            for v in column.levels
        ]
    return ColumnView(name=column.name, kind=column.kind, n_missing=column.n_missing, levels=levels)


def _pack(table: Table) -> PackedTable:
    columns = [
        {
            "name": column.name,
            "categories": column.categories,
            "value_labels": [list(pair) for pair in column.value_labels.items()],
            "unnamed": column.unnamed,
        }
        for column in table.columns
    ]
    return PackedTable(
        n_rows=table.n_rows,
        columns=columns,
        starts=np.cumsum([0, *(len(column.rows) for column in table.columns)]),
        rows=np.concatenate([column.rows for column in table.columns], dtype=np.int32),
        cells=np.concatenate([_narrowed(column.cells) for column in table.columns]),
        labels=table.labels,
        notices=table.notices,
        open_ended=table.open_ended,
    )


def _narrowed(cells: Array) -> Array:
    with np.errstate(over="ignore"):
        narrow = cells.astype(np.float16)
    return narrow if np.array_equal(narrow, cells, equal_nan=True) else cells


def _load(payload: bytes) -> Table:
    packed: PackedTable = _ARCHIVE.load(payload)
    cells, columns = packed.cells.astype(np.float64, copy=False), []
    for about, (start, stop) in zip(packed.columns, pairwise(packed.starts), strict=True):
        column = Column(
            n_rows=packed.n_rows, rows=packed.rows[start:stop], cells=cells[start:stop], **about
        )
        columns.append(replace(column, value_labels=dict(about["value_labels"])))
    return Table(columns, packed.labels, packed.notices, packed.open_ended)


DATASET = ObjectType("dataset", "datasets", Dataset, DatasetSummary, _load)
