"""Parquet, and NumPy's .npy and .npz. Pickled arrays are never opened."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import parquet
from scipy import sparse

from spinet.core.arrays import Array
from spinet.core.errors import UnreadableFileError
from spinet.data.readers.assemble import arrow_columns, assemble, default_names, only_part
from spinet.data.readers.reading import Reading
from spinet.data.table import Column, Table


def read_parquet(reading: Reading, path: Path) -> Table:
    with parquet.ParquetFile(path) as file:
        about = file.metadata
        reading.limits.check_shape(about.num_rows, about.num_columns)
        size = sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
        reading.limits.check("max_upload_bytes", size, "The file unpacks to {} bytes")
        return assemble(reading, arrow_columns(reading, file.read()))


def read_npy(reading: Reading, path: Path) -> Table:
    # Mapped, so that the shape is checked before any memory is spent.
    return assemble(reading, _dense_columns(reading, np.load(path, "r", allow_pickle=False)))


def read_npz(reading: Reading, path: Path) -> Table:
    """A SciPy sparse matrix, one array, or features X with labels Y."""
    with np.load(path, allow_pickle=False) as arrays:
        if {"format", "shape", "data"} <= set(arrays):
            n_rows, n_columns = arrays["shape"].tolist()
            reading.limits.check_shape(n_rows, n_columns, 0)
            return assemble(reading, sparse_columns(reading, sparse.load_npz(path)))
        by_letter = {name.upper(): name for name in arrays}
        if reading.sheet or set(by_letter) != {"X", "Y"}:
            array = arrays[only_part(reading, list(arrays), "array")]
            return assemble(reading, _dense_columns(reading, array))
        X, Y = arrays[by_letter["X"]], arrays[by_letter["Y"]]
    if len(X) != len(Y):
        raise UnreadableFileError(f"X has {len(X)} rows and Y has {len(Y)}. They must match.")
    labels = _dense_columns(reading, Y.reshape(len(Y), -1), prefix="label_")
    return assemble(
        reading, _dense_columns(reading, X) + labels, [column.name for column in labels]
    )


def _dense_columns(reading: Reading, array: Array, prefix: str = "V") -> list[Column]:
    if array.dtype.names and array.ndim == 1:
        names, parts = list(array.dtype.names), [array[name] for name in array.dtype.names]
        reading.limits.check_shape(len(array), len(names))
    elif array.ndim == 2:
        reading.limits.check_shape(*array.shape)
        names, parts = default_names(array.shape[1], prefix), list(array.T)
    else:
        raise UnreadableFileError(
            f"The array has the shape {array.shape}. Save one with rows and columns."
        )
    native = [pa.array(np.array(part, part.dtype.newbyteorder("="))) for part in parts]
    return arrow_columns(reading, pa.table(native, names=names))


def sparse_columns(reading: Reading, stored: sparse.sparray) -> list[Column]:
    reading.limits.check_shape(stored.shape[0], stored.shape[1], stored.nnz)
    if hasattr(stored, "check_format"):
        stored.check_format(full_check=True)  # SciPy's routines trust the indices
    matrix = sparse.csc_array(stored).astype(float)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    rows, cells = matrix.indices.astype(np.int32), reading.clean_numbers(matrix.data)
    return [
        Column(name, matrix.shape[0], rows[start:stop], cells[start:stop])
        for name, (start, stop) in zip(
            default_names(matrix.shape[1]), pairwise(matrix.indptr), strict=True
        )
    ]
