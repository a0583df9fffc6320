"""A table that `Client` has read already, and sends as it would be stored. It is not trusted."""

from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from spinet.core.arrays import Array
from spinet.core.errors import ConflictError, UnreadableFileError
from spinet.data.readers.reading import Reading
from spinet.data.table import Column, Table
from spinet.data.table.packing import PackedTable, load_packed, unpacked
from spinet.data.table.values import Value

# A column's name, label and repeated name, its flags, its values, and the text of its spellings.
_DESCRIPTION = TypeAdapter(
    tuple[str, str | None, str | None, bool, bool, list[list[Value] | None], list[str]]
)


def read_packed(reading: Reading, path: Path) -> Table:
    try:
        packed = load_packed(path.read_bytes())
    except KeyError:  # It holds other classes than a table's.
        packed = None
    except ConflictError as later_release:
        raise UnreadableFileError(str(later_release)) from None
    if not isinstance(packed, PackedTable):
        raise UnreadableFileError(
            "This is a model file, and no table. Load or import it as a model."
        )
    reading.limits.check_shape(packed.n_rows, len(packed.columns))
    table = unpacked(packed)
    lines, names = table.line_numbers, table.names
    is_sound = (
        table.n_rows > 0
        and len(set(names)) == len(names)
        and set(table.labels or []) <= set(names)
        and lines.shape == (table.n_rows,)
        and lines.dtype.kind == "i"
        and all(map(_is_sound, table.columns))
    )
    if not is_sound:
        raise UnreadableFileError("The table is damaged. Send the file that it was read from.")
    return table


def _is_sound(column: Column) -> bool:
    spellings, cells = column.spellings, column.cells
    description = (
        *(column.name, column.label, column.repeats, column.unnamed, column.is_ordered),
        [column.categories, list(column.value_labels), *column.missing_ranges],
        spellings.texts if spellings else [],
    )
    _DESCRIPTION.validate_python(description, strict=True)
    codes = np.append(cells[~np.isnan(cells)], [0] * (len(cells) < column.n_rows))
    return (
        cells.shape == column.rows.shape == (len(cells),)
        and _are_positions(column.rows, column.n_rows)
        and bool((np.diff(column.rows) > 0).all() and cells.all() and not np.isinf(cells).any())
        and (column.categories is None or _are_positions(codes, len(column.categories)))
        and (
            spellings is None
            or (
                spellings.rows.shape == spellings.positions.shape
                and _are_positions(spellings.rows, column.n_rows)
                and _are_positions(spellings.positions, len(spellings.texts))
            )
        )
    )


def _are_positions(numbers: Array, size: int) -> bool:
    return bool(((numbers >= 0) & (numbers < size) & (numbers % 1 == 0)).all())
