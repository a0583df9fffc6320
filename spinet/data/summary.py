"""What a user is told about a table that was read."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from spinet.core.arrays import Integers
from spinet.core.errors import counted
from spinet.core.schema import Concluding, WithNotices
from spinet.data.table import Column, Kind, Table
from spinet.data.table.values import as_given, as_text

_SHOWN_LEVELS = 20


class ColumnView(BaseModel):
    name: str
    kind: Kind
    n_missing: int
    levels: list[int | float | str] | None = Field(
        description=f"The distinct values, or null if there are over {_SHOWN_LEVELS}."
    )
    label: str | None = Field(None, description="Its question, or its variable label.")
    value_labels: dict[str, str] | None = Field(None, description="What its codes stand for.")
    ordered: bool = Field(False, description="The file declares the order of `levels`.")


class DatasetRow(BaseModel):
    line: int = Field(description="In its file or sheet. Other formats count their rows from 1.")
    values: list[int | float | str | None] = Field(description="In the order of `columns`.")


class DatasetOverview(WithNotices):
    name: str | None
    n_rows: int
    n_columns: int
    labels: list[str] | None


class DatasetView(DatasetOverview, Concluding):
    columns: list[ColumnView]
    options: dict[str, Any] = Field({}, description="The reading options that were given.")

    def conclude(self) -> str:
        return f"{counted(self.n_rows, 'row')} and {counted(self.n_columns, 'column')} were read."

    @staticmethod
    def of(table: Table, name: str | None) -> "DatasetView":
        return DatasetView(
            name=name,
            n_rows=table.n_rows,
            n_columns=len(table.columns),
            labels=table.labels,
            notices=table.notices,
            columns=[_describe(column) for column in table.columns],
            options=table.options,
        )


def rows_between(table: Table, start: int, stop: int) -> list[DatasetRow]:
    return _rows_at(table, np.arange(start, stop))


def rows_on_lines(table: Table, lines: Sequence[int]) -> list[DatasetRow]:
    return _rows_at(table, np.flatnonzero(np.isin(table.line_numbers, lines)))


def _rows_at(table: Table, positions: Integers) -> list[DatasetRow]:
    rows = zip(*(column.values_at(positions) for column in table.columns), strict=True)
    return [
        DatasetRow(line=line, values=list(map(as_given, row)))
        for line, row in zip(table.line_numbers[positions].tolist(), rows, strict=True)
    ]


def _describe(column: Column) -> ColumnView:
    has_many = column.has_more_levels_than(_SHOWN_LEVELS)
    levels = None if has_many else list(map(as_given, column.levels))
    return ColumnView(
        name=column.name,
        kind=column.kind,
        n_missing=column.n_missing,
        levels=levels,
        label=column.label,
        value_labels={as_text(code): label for code, label in column.value_labels.items()} or None,
        ordered=column.is_ordered,
    )
