"""Data that was read, and how any data reaches a backend."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from spinet.core.drawing.charts import bar_chart
from spinet.core.presentation import Presentation, frame_of
from spinet.data.source import Source
from spinet.data.summary import ColumnView, DatasetView
from spinet.data.table import Table
from spinet.data.table.values import as_given
from spinet.interface.backend import Backend, Held
from spinet.interface.keywords import as_plain
from spinet.interface.local import LOCAL
from spinet.interface.result import Result


class Dataset(Result):
    """A table as `read` understood it. Any call that takes data takes this too.

    Attributes
    ----------
    n_rows, n_columns : int
    columns : pandas.DataFrame
        Each column's name, kind, number of missing values, distinct values and labels.
    labels : list of str or None
        The label columns, where the file declares them.
    """

    def __init__(self, held: Held, backend: Backend, source: Source) -> None:
        super().__init__(held, _PRESENTATION)
        self._backend, self._source = backend, source
        self.columns = super().to_frame()

    def to_frame(self) -> pd.DataFrame:
        """The values, as they were read.

        Returns
        -------
        pandas.DataFrame
        """
        columns = table_of(self).columns
        return pd.DataFrame({own.name: list(map(as_given, own.values())) for own in columns})

    @property
    def lines(self) -> list[int]:
        """Each row's line in its file or sheet. Other formats count their rows from 1."""
        return list(table_of(self).line_numbers.tolist())

    def _shows_figure(self) -> bool:
        return False


@contextmanager
def placed(data: Any, backend: Backend, *, keep: bool = True) -> Iterator[Held]:
    """The data where the backend can use it. What is put there for a call that fails goes again."""
    if isinstance(data, Dataset) and data._backend is backend:
        yield data._held
        return
    held, is_needed = backend.read(source_of(data)), False
    try:
        yield held
        is_needed = keep
    finally:
        if not is_needed:
            backend.discard(held)


def source_of(data: Any) -> Source:
    if isinstance(data, Dataset):
        return data._source
    return data if isinstance(data, Source) else Source.of(data)


def table_of(data: Any) -> Table:
    with placed(data, LOCAL) as held:
        table: Table = held.content
        return table


def listed_rows(data: Any) -> list[Any] | None:
    """Rows that come as lists, as dicts or in an array. None for a table with named columns."""
    if not isinstance(data, list | tuple | np.ndarray):
        return None
    return [_without_nan(row) for row in as_plain(data)]


def index_of(data: Any) -> pd.Index | None:
    return data.index if isinstance(data, pd.DataFrame | pd.Series) else None


def _without_nan(row: Any) -> Any:
    def cell(value: Any) -> Any:
        return None if pd.isna(value) is True else value

    if isinstance(row, dict):
        return {name: cell(value) for name, value in row.items()}
    return list(map(cell, row)) if isinstance(row, list) else [cell(row)]


def _table(dataset: DatasetView) -> pd.DataFrame:
    return frame_of(dataset.columns, ColumnView)


def _figure(dataset: DatasetView) -> Figure:
    names = [column.name for column in dataset.columns]
    return bar_chart(names, [column.n_missing for column in dataset.columns], "Missing values")


_PRESENTATION = Presentation(table=_table, figure=_figure)
