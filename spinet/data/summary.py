"""What a user is told about a table that was read."""

from pydantic import BaseModel, Field

from spinet.core.schema import WithNotices
from spinet.data.table import Column, Kind, Table
from spinet.data.table.values import as_given

_SHOWN_LEVELS = 20


class ColumnView(BaseModel):
    name: str
    kind: Kind
    n_missing: int
    levels: list[int | float | str] | None = Field(
        description=f"The distinct values, or null if there are over {_SHOWN_LEVELS}."
    )


class DatasetOverview(WithNotices):
    name: str | None
    n_rows: int
    n_columns: int
    labels: list[str] | None


class DatasetView(DatasetOverview):
    columns: list[ColumnView]

    @staticmethod
    def of(table: Table, name: str | None) -> "DatasetView":
        return DatasetView(
            name=name,
            n_rows=table.n_rows,
            n_columns=len(table.columns),
            labels=table.labels,
            notices=table.notices,
            columns=[_describe(column) for column in table.columns],
        )


def _describe(column: Column) -> ColumnView:
    has_many = column.has_more_levels_than(_SHOWN_LEVELS)
    levels = None if has_many else list(map(as_given, column.levels))
    return ColumnView(name=column.name, kind=column.kind, n_missing=column.n_missing, levels=levels)
