"""One of R's vectors as a column, by what its class and attributes declare."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from spinet.data.readers.assemble import as_name
from spinet.data.readers.cells import from_arrow, from_objects
from spinet.data.readers.dates import as_dates
from spinet.data.readers.r_objects import RObject
from spinet.data.readers.reading import Reading
from spinet.data.table import Column
from spinet.data.table.values import as_value

_EPOCH = "1970-01-01"
_LONG_NA = -(2**63)  # bit64's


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
