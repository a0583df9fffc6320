"""SPSS and Stata files. User-missing codes are missing, and value labels are kept."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyreadstat

from spinet.data.readers.assemble import as_name, assemble
from spinet.data.readers.cells import Reading
from spinet.data.table import Table


def read_spss(reading: Reading, path: Path) -> Table:
    return _read(reading, path, pyreadstat.read_sav)


def read_stata(reading: Reading, path: Path) -> Table:
    return _read(reading, path, pyreadstat.read_dta)


def _read(reading: Reading, path: Path, read: Callable[..., Any]) -> Table:
    options = {"encoding": reading.options.encoding, "output_format": "dict"}
    _, about = read(str(path), metadataonly=True, **options)
    reading.limits.check_shape(about.number_rows or 0, about.number_columns)
    variables, about = read(str(path), row_limit=reading.limits.max_rows + 1, **options)
    columns = []
    for name, cells in variables.items():
        reading.limits.check_shape(len(cells), len(variables))  # SPSS may not state the rows
        labels = about.variable_value_labels.get(name, {}).items()
        known = {float(code): as_name(text) for code, text in labels if not isinstance(code, str)}
        columns.append(replace(reading.from_objects(as_name(name), cells), value_labels=known))
    return assemble(reading, columns)
