"""R's .rds and .RData files, holding a data frame or a matrix."""

import warnings
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import rdata

from spinet.core.errors import UnreadableFileError
from spinet.data.readers.assemble import as_name, assemble, default_names, only_part
from spinet.data.readers.cells import Reading
from spinet.data.table import Column, Table


@dataclass(frozen=True)
class _Frame:
    names: list[str]
    vectors: list[Any]


@dataclass(frozen=True)
class _Labelled:
    """What haven makes of an SPSS or Stata variable."""

    values: Any
    labels: dict[float, str] = field(default_factory=dict)


def read_r(reading: Reading, path: Path) -> Table:
    classes = {
        **rdata.conversion.DEFAULT_CLASS_MAP,
        "data.frame": _data_frame,
        "haven_labelled": _labelled,
        "Date": _dates,
    }
    encoding = reading.options.encoding or "utf-8"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about the file's extension, and classes such as tibbles
        parsed = rdata.parser.parse_file(path)
        content = rdata.conversion.convert(parsed, classes, default_encoding=encoding)
    objects = content if isinstance(content, dict) else {"": content}
    frames = {str(name): frame for name, value in objects.items() if (frame := _as_frame(value))}
    frame = frames[only_part(reading, list(frames), "data frame or numeric matrix")]
    pairs = zip(frame.names, frame.vectors, strict=True)
    return assemble(
        reading, [_column(reading, name, vector, len(frame.names)) for name, vector in pairs]
    )


def _column(reading: Reading, name: str, vector: Any, width: int) -> Column:
    if isinstance(vector, _Labelled):
        return replace(_column(reading, name, vector.values, width), value_labels=vector.labels)
    reading.limits.check_shape(len(vector), width)
    if isinstance(vector, list):  # a list column, as of tags
        return reading.from_objects(name, [np.ravel(cell).tolist() for cell in vector])
    plain = vector.values if hasattr(vector, "coords") else vector
    return reading.from_arrow(name, pa.array(plain, from_pandas=True))


def _as_frame(value: Any) -> _Frame | None:
    if isinstance(value, _Frame):
        return value
    if getattr(value, "ndim", 0) != 2:
        return None
    if isinstance(value, np.ndarray):
        return _Frame(default_names(value.shape[1]), list(value.T))
    named = value.coords.get(value.dims[1])  # a matrix with dimnames
    names = default_names(value.shape[1]) if named is None else list(map(as_name, named.values))
    return _Frame(names, list(value.values.T))


def _data_frame(columns: Any, attributes: Any) -> _Frame:
    if not isinstance(columns, dict) or len(columns) != len(attributes["names"]):
        raise UnreadableFileError("The data frame repeats or lacks column names. Use make.names().")
    return _Frame(list(map(as_name, columns)), list(columns.values()))


def _labelled(values: Any, attributes: Any) -> _Labelled:
    named = attributes.get("labels")
    if not hasattr(named, "coords"):
        return _Labelled(values)
    texts = map(as_name, named.coords[named.dims[0]].values)
    return _Labelled(values, dict(zip(map(float, named.values), texts, strict=True)))


def _dates(days: Any, attributes: Any) -> Any:
    return np.ma.filled(days.astype(float), np.nan).astype("datetime64[D]")
