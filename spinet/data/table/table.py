"""Named columns of equal length."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from scipy import sparse

from spinet.core.arrays import Flags, Floats, Integers
from spinet.core.errors import InvalidInputError, listing
from spinet.core.notices import Notice
from spinet.data.table.column import Column
from spinet.data.table.values import fold, tidy


@dataclass(frozen=True, eq=False)
class Table:
    columns: list[Column]
    labels: list[str] | None = None  # the label columns, where the file declares them
    notices: list[Notice] = field(default_factory=list)
    open_ended: bool = False  # a column that is not listed is all zeros, as in svmlight
    dataset_id: str = ""  # on a server
    lines: Integers | None = None  # of each row in its file, where that has lines
    options: dict[str, Any] = field(default_factory=dict)  # those that it was read with

    @property
    def n_rows(self) -> int:
        return self.columns[0].n_rows

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def line_numbers(self) -> Integers:
        """A file without lines counts its rows from 1."""
        return np.arange(1, self.n_rows + 1) if self.lines is None else self.lines

    @cached_property
    def row_length(self) -> float:
        """The characters of a typical row."""
        return sum(column.mean_length for column in self.columns)

    def find(self, name: str) -> Column | None:
        """The column of that name, or else the only one with that name in another case."""
        return self._by_name.get(name) or self._by_folded_name.get(fold(tidy(name)))

    def select(self, names: Iterable[str], pointer: str) -> list[Column]:
        """The named columns, in that order. `pointer` is the request's field that named them."""
        found = [(name, self.find(name)) for name in names]
        if absent := [name for name, column in found if column is None]:
            near = get_close_matches(absent[0], self.names[:5000], n=1)
            hint = f"Did you mean {near[0]!r}?" if near else f"It has {listing(self.names)}."
            raise InvalidInputError(f"The data has no column {listing(absent)}. {hint}", pointer)
        columns = [column for _, column in found if column]
        if repeats := [name for name, n in Counter(c.name for c in columns).items() if n > 1]:
            raise InvalidInputError(f"{listing(repeats)} may be listed only once.", pointer)
        return columns

    def match(self, names: Sequence[str], pointer: str) -> list[Column]:
        """Like `select`, for the columns that a model was trained on."""
        if not self.open_ended:
            return self.select(names, pointer)
        zeros = Column("", self.n_rows, np.zeros(0, np.int32), np.zeros(0))
        return [self.find(name) or replace(zeros, name=name) for name in names]

    def take(self, kept: Flags) -> "Table":
        """The rows that are flagged."""
        if kept.all():
            return self
        new_rows = np.cumsum(kept, dtype=np.int32) - 1
        columns = [column.take(kept, new_rows) for column in self.columns]
        return replace(self, columns=columns, lines=self.line_numbers[kept])

    @cached_property
    def fingerprint(self) -> str:
        """Equal for tables with the same content."""
        digest = hashlib.sha256()
        for column in self.columns:
            digest.update(json.dumps([column.name, column.n_rows, column.categories]).encode())
            digest.update(np.ascontiguousarray(column.rows, np.int32).data)
            cells = np.nan_to_num(column.cells, nan=np.inf)  # NaN has many bit patterns
            digest.update(cells.data)
        return digest.hexdigest()

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def _by_folded_name(self) -> dict[str, Column]:
        uses = Counter(map(fold, self._by_name))
        return {fold(name): c for name, c in self._by_name.items() if uses[fold(name)] == 1}


class FromData(Protocol):
    """A table, or what was made from one."""

    @property
    def dataset_id(self) -> str: ...

    @property
    def fingerprint(self) -> str: ...


def same_data(a: FromData, b: FromData) -> bool:
    """Whether both come from one stored dataset, or from tables with the same content."""
    has_same_id = bool(a.dataset_id) and a.dataset_id == b.dataset_id
    return has_same_id or (bool(a.fingerprint) and a.fingerprint == b.fingerprint)


def stack(columns: Sequence[Column], dtype: type = np.float64) -> sparse.csr_array:
    """The columns' cells as one (n, p) matrix."""
    starts = np.cumsum([0, *(len(column.rows) for column in columns)], dtype=np.int32)
    cells: Floats = np.concatenate([column.cells for column in columns], dtype=dtype)
    rows = np.concatenate([column.rows for column in columns], dtype=np.int32)
    return sparse.csc_array((cells, rows, starts), shape=(columns[0].n_rows, len(columns))).tocsr()
