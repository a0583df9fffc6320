"""R's .rds and .RData files, holding a data frame or a matrix."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from spinet.data.readers.assemble import as_name, assemble, default_names, only_part
from spinet.data.readers.binary_arrays import sparse_columns
from spinet.data.readers.cells import as_dates, from_arrow, from_objects
from spinet.data.readers.reading import Reading
from spinet.data.table import Column, Table
from spinet.data.table.values import as_value

_EPOCH = "1970-01-01"
_LONG_NA = -(2**63)  # bit64's
_SPARSE_CLASS = re.compile(r"[dln]g[CRT]Matrix")


@dataclass(frozen=True)
class RObject:
    parsed: Any
    encoding: str

    @property
    def type(self) -> str:
        """R's name of its type, such as VEC for a list, STR, REAL or S4."""
        return str(self.parsed.info.type.name)

    @property
    def values(self) -> Any:
        """The values of an atomic vector, whatever its class and shape."""
        return self._convert(replace(self.parsed, attributes=None))

    @property
    def items(self) -> list["RObject"]:
        """The items of a list."""
        return [replace(self, parsed=item) for item in self.parsed.value]

    @cached_property
    def attributes(self) -> dict[str, "RObject"]:
        return replace(self, parsed=self.parsed.attributes).by_tag()

    def by_tag(self) -> dict[str, "RObject"]:
        """The members of a pairlist, such as a workspace."""
        members, link = {}, self.parsed
        while link is not None and link.info.type.name == "LIST":
            members[str(self._convert(link.tag))] = replace(self, parsed=link.value[0])
            link = link.value[1]
        return members

    def listed(self, attribute: str) -> list[Any]:
        """An attribute's values. None at all if it is absent."""
        found = self.attributes.get(attribute)
        return found.as_list() if found else []

    def as_list(self) -> list[Any]:
        if self.type == "VEC":
            return [value for item in self.items for value in item.as_list()]
        is_atomic = self.type in ("LGL", "INT", "REAL", "STR")
        return np.ma.asarray(self.values).tolist() if is_atomic else []

    def names(self, attribute: str = "names") -> list[str]:
        return [as_name(name) for name in self.listed(attribute)]

    def column_names(self) -> list[str]:
        """The column names of a matrix, if it has any."""
        both = self.attributes.get("dimnames") or self.attributes.get("Dimnames")
        return [as_name(name) for name in both.items[1].as_list()] if both else []

    def _convert(self, parsed: Any) -> Any:
        import rdata

        return rdata.conversion.convert(parsed, {}, default_encoding=self.encoding)


def read_vector(reading: Reading, name: str, vector: RObject) -> Column:
    column = _without_labels(reading, name, vector)
    if "ordered" in vector.listed("class"):
        column = column.in_order(vector.names("levels"))
    value_labels = {}
    if labels := vector.attributes.get("labels"):  # haven's, from SPSS or Stata
        pairs = zip(labels.as_list(), labels.names(), strict=False)
        value_labels = {as_value(code): text for code, text in pairs if _is_value(code)}
    label = as_name(next(iter(vector.listed("label")), None))
    return replace(column, label=label or None, value_labels=value_labels)


def read_values(reading: Reading, name: str, values: Any) -> Column:
    if values.dtype.kind in "biuf":
        return from_arrow(reading, name, pa.array(values, from_pandas=True))
    return from_objects(reading, name, values.tolist())


def _without_labels(reading: Reading, name: str, vector: RObject) -> Column:
    classes = vector.listed("class")
    if "POSIXlt" in classes:
        return from_objects(reading, name, _broken_down_times(vector))
    if vector.type == "VEC":  # as of tags
        return from_objects(reading, name, [item.as_list() for item in vector.items])
    if "factor" in classes:
        levels = [None, *vector.listed("levels")]
        return from_objects(reading, name, [levels[code or 0] for code in vector.as_list()])
    if "Date" in classes or "POSIXct" in classes:
        unit, with_time = (86_400, False) if "Date" in classes else (1, True)
        dates = as_dates(vector.as_list(), _EPOCH, unit, with_time=with_time)
        return from_objects(reading, name, dates)
    if "integer64" in classes:
        whole = np.ascontiguousarray(vector.values, float).view(np.int64)
        return read_values(reading, name, np.ma.masked_equal(whole, _LONG_NA))
    codes, bounds = vector.listed("na_values"), vector.listed("na_range")
    if not codes and not bounds:
        return read_values(reading, name, vector.values)

    def is_missing(cell: Any) -> bool:
        return cell is None or cell in codes or bool(bounds and bounds[0] <= cell <= bounds[1])

    return from_objects(reading, name, [None if is_missing(c) else c for c in vector.as_list()])


def _broken_down_times(vector: RObject) -> list[str | None]:
    parts = dict(zip(vector.names(), vector.items, strict=False))
    fields = (parts[name].as_list() for name in ("year", "mon", "mday", "hour", "min", "sec"))
    return [
        None
        if year is None
        else f"{year + 1900:04}-{month + 1:02}-{day:02} {hour:02}:{minute:02}:{int(second):02}"
        for year, month, day, hour, minute, second in zip(*fields, strict=True)
    ]


def _is_value(code: Any) -> bool:
    """Stata's tagged missing values have labels too."""
    return isinstance(code, str) or (code is not None and not np.isnan(code))


def read_r(reading: Reading, path: Path) -> Table:
    import rdata

    with warnings.catch_warnings(action="ignore"):  # about the file's extension
        file = RObject(rdata.parser.parse_file(path).object, reading.options.encoding or "utf-8")
        tables = _tables_among(file.by_tag() if file.type == "LIST" else {"": file})
        table = tables[only_part(reading, list(tables), "data frame or matrix")]
        return assemble(reading, list(_columns(reading, table)))


def _tables_among(objects: dict[str, RObject]) -> dict[str, RObject]:
    """Look inside plain lists only where no table stands on its own. A fitted model is none."""
    tables = {name: found for name, found in objects.items() if _is_table(found)}
    inner = {
        f"{outer}${name or number}".removeprefix("$"): item
        for outer, found in objects.items()
        if found.type == "VEC" and not tables and not (outer and found.listed("class"))
        for number, (item, name) in enumerate(zip_longest(found.items, found.names()), start=1)
    }
    return _tables_among(inner) if inner else tables


def _is_table(found: RObject) -> bool:
    """What `table()` makes is counts, and no rows of data."""
    classes = found.listed("class")
    if found.type == "S4":
        return any(map(_SPARSE_CLASS.fullmatch, classes))
    is_matrix = len(found.listed("dim")) == 2 and found.type != "VEC"
    return "data.frame" in classes or (is_matrix and "table" not in classes)


def _columns(reading: Reading, table: RObject) -> Iterator[Column]:
    if table.type == "VEC":
        return _frame_columns(reading, table)
    n_rows, width = table.listed("dim") or table.listed("Dim")
    reading.limits.check_shape(n_rows, width, 0 if table.type == "S4" else None)
    names = table.column_names() or default_names(width)
    if table.type == "S4":
        pairs = zip(names, sparse_columns(reading, _as_sparse(table)), strict=True)
        return (replace(column, name=name) for name, column in pairs)
    pairs = zip(names, table.values.reshape(width, n_rows), strict=True)
    return (read_values(reading, name, values) for name, values in pairs)


def _frame_columns(reading: Reading, frame: RObject) -> Iterator[Column]:
    vectors = frame.items
    for name, vector in zip(frame.names() or default_names(len(vectors)), vectors, strict=True):
        if _is_table(vector):  # as `scale()` leaves it
            parts = list(_columns(reading, vector))
            for part in parts:
                yield replace(part, name=name if len(parts) == 1 else f"{name}.{part.name}")
        else:
            reading.limits.check_shape(len(vector.parsed.value), len(vectors))
            yield read_vector(reading, name, vector)


def _as_sparse(matrix: RObject) -> sparse.sparray:
    slots = {
        name: slot.values for name, slot in matrix.attributes.items() if name in ("i", "j", "p")
    }
    shape, indices = tuple(matrix.listed("Dim")), slots["i" if "i" in slots else "j"]
    # A pattern matrix stores only where its ones are.
    stored = matrix.listed("x")
    cells = np.array(stored, float) if stored else np.ones(len(indices))
    if "p" not in slots:
        return sparse.coo_array((cells, (slots["i"], slots["j"])), shape)
    compressed = sparse.csc_array if "i" in slots else sparse.csr_array
    return compressed((cells, indices, slots["p"]), shape)
