"""R's .rds and .RData files, holding a data frame or a matrix."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import rdata
from scipy import sparse

from spinet.data.readers.assemble import assemble, default_names, only_part
from spinet.data.readers.binary_arrays import sparse_columns
from spinet.data.readers.r_objects import RObject
from spinet.data.readers.r_vectors import read_values, read_vector
from spinet.data.readers.reading import Reading
from spinet.data.table import Column, Table

_SPARSE_CLASS = re.compile(r"[dln]g[CRT]Matrix")


def read_r(reading: Reading, path: Path) -> Table:
    with warnings.catch_warnings(action="ignore"):  # about the file's extension
        file = RObject(rdata.parser.parse_file(path).object, reading.options.encoding or "utf-8")
        tables = {name: own for name, own in _objects_in(file).items() if _is_table(own)}
        table = tables[only_part(reading, list(tables), "data frame or matrix")]
        return assemble(reading, list(_columns(reading, table)))


def _objects_in(file: RObject) -> dict[str, RObject]:
    if file.type == "LIST":
        return file.by_tag()
    if file.type == "VEC" and not _is_table(file):
        return dict(zip(file.names(), file.items, strict=False))
    return {"": file}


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
    slots = {name: own.values for name, own in matrix.attributes.items() if name in ("i", "j", "p")}
    shape, indices = tuple(matrix.listed("Dim")), slots["i" if "i" in slots else "j"]
    # A pattern matrix stores only where its ones are.
    stored = matrix.listed("x")
    cells = np.array(stored, float) if stored else np.ones(len(indices))
    if "p" not in slots:
        return sparse.coo_array((cells, (slots["i"], slots["j"])), shape)
    compressed = sparse.csc_array if "i" in slots else sparse.csr_array
    return compressed((cells, indices, slots["p"]), shape)
