"""Data as Python hands it over: a path, a data frame, an array or a sparse matrix."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet
from scipy import sparse

from spinet.core.errors import InvalidInputError
from spinet.core.limits import Limits
from spinet.core.notices import Notice
from spinet.data.readers import ReadOptions, read_file
from spinet.data.readers.assemble import arrow_columns, assemble, default_names
from spinet.data.readers.binary_arrays import sparse_columns
from spinet.data.readers.cells import plain_value
from spinet.data.readers.reading import Reading
from spinet.data.table import Table
from spinet.data.table.values import as_given


@dataclass(frozen=True)
class Source:
    """What is in memory is read as the Parquet or npz file that a server would get of it."""

    content: Path | pa.Table | sparse.sparray
    options: ReadOptions = field(default_factory=ReadOptions)
    labels_file: Path | None = None
    notices: list[Notice] = field(default_factory=list)

    @staticmethod
    def of(data: Any) -> "Source":
        if is_path(data):
            return Source(Path(data).expanduser())
        return Source(sparse.csc_array(data) if sparse.issparse(data) else _as_arrow(data))

    @property
    def name(self) -> str | None:
        return self.content.name if isinstance(self.content, Path) else None

    def with_labels_beside(self) -> "Source":
        """MULAN keeps the labels of NAME.arff in NAME.xml."""
        path = self.content
        if not isinstance(path, Path) or path.suffix.lower() != ".arff":
            return self
        beside = path.with_suffix(".xml")
        if not beside.is_file():
            return self
        notice = Notice("labels-file", f"The labels are those that {beside.name} lists.")
        return replace(self, labels_file=beside, notices=[notice])

    def read(self, limits: Limits) -> Table:
        if isinstance(self.content, Path):
            label_list = self.labels_file.read_bytes() if self.labels_file else None
            table = read_file(self.content, self.options, limits, self.content.name, label_list)
            return replace(table, notices=table.notices + self.notices)
        reading = Reading(self.options, limits)
        columns_of = arrow_columns if isinstance(self.content, pa.Table) else sparse_columns
        return assemble(reading, columns_of(reading, self.content))

    def as_file(self, folder: Path) -> Path:
        """Return its own file, or else write one into `folder`."""
        if isinstance(self.content, Path):
            return self.content
        if isinstance(self.content, pa.Table):
            parquet.write_table(self.content, folder / "data.parquet")
            return folder / "data.parquet"
        sparse.save_npz(folder / "data.npz", self.content)
        return folder / "data.npz"


def is_path(data: Any) -> bool:
    return isinstance(data, str | os.PathLike)


def _as_arrow(data: Any) -> pa.Table:
    if hasattr(data, "__arrow_c_stream__") and not isinstance(data, pd.DataFrame | pd.Series):
        return pa.table(data)  # from Polars, Arrow, DuckDB and the like
    try:
        frame = pd.DataFrame(data if isinstance(data, Iterable) else np.asarray(data))
    except (ValueError, TypeError) as error:
        raise InvalidInputError(
            f"This {type(data).__name__} is no table ({error}). Give a path, a data frame, or an "
            "array with rows and columns."
        ) from None
    is_unnamed = isinstance(frame.columns, pd.RangeIndex) and not isinstance(data, pd.DataFrame)
    names = default_names(frame.shape[1]) if is_unnamed else [str(name) for name in frame.columns]
    return pa.table([_as_array(column) for _, column in frame.items()], names=names)


def _as_array(column: pd.Series) -> pa.Array:
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    try:
        return pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError):  # of mixed types, such as 1, 0 and "refused"
        cells = column.astype(object).where(column.notna(), None)
        return pa.array([_cell_as_text(cell) for cell in cells], pa.string())


def _cell_as_text(cell: Any) -> str:
    if isinstance(cell, np.generic | np.ndarray):
        cell = cell.tolist()
    value = plain_value(list(cell) if isinstance(cell, tuple | set) else cell)
    return value if isinstance(value, str) else repr(as_given(value))
