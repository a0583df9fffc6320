"""A stored dataset."""

from pydantic import BaseModel, Field

from app.kinds.base import NewObject, ObjectType, Stored, example
from spinet.data.table import Column, Kind, Table
from spinet.data.table.packing import dump_table, load_table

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


def dataset_product(table: Table, name: str | None) -> NewObject:
    fields = {
        "name": name,
        "n_rows": table.n_rows,
        "n_columns": len(table.columns),
        "labels": table.labels,
        "notices": table.notices,
        "columns": [_describe(column) for column in table.columns],
    }
    return DATASET.product(fields, dump_table(table))


def _describe(column: Column) -> ColumnView:
    levels = None
    if not column.has_more_levels_than(_SHOWN_LEVELS):
        levels = [
            int(v) if isinstance(v, float) and v.is_integer() and abs(v) < 2**53 else v
            for v in column.levels
        ]
    return ColumnView(name=column.name, kind=column.kind, n_missing=column.n_missing, levels=levels)


DATASET = ObjectType("dataset", "datasets", Dataset, DatasetSummary, load_table)
