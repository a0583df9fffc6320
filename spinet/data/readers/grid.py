"""Rows of Python values, as spreadsheets and JSON give them, into a table."""

from collections.abc import Sequence
from typing import Any

from spinet.core.errors import UnreadableFileError
from spinet.data.readers.assemble import assemble
from spinet.data.readers.cells import Reading, suggested_mark
from spinet.data.readers.layout import (
    FOOTER_ROWS,
    SAMPLE_ROWS,
    Row,
    count_footer,
    find_layout,
    is_blank,
)
from spinet.data.table import Table


def read_grid(reading: Reading, grid: Sequence[Sequence[Any]]) -> Table:
    """Rows of equal length that may hold titles, a header and totals around the data."""
    rows = [Row(line, cells) for line, cells in enumerate(grid, start=1) if not is_blank(cells)]
    layout = find_layout(reading, rows[:SAMPLE_ROWS])
    data = rows[layout.start :]
    del data[
        len(data) - count_footer(reading, layout, [row.cells for row in data[-FOOTER_ROWS:]]) :
    ]
    if data:
        note_blank_rows(reading, data[-1].line - data[0].line + 1 - len(data))
    return read_records(reading, layout.names, [row.cells for row in data])


def read_records(reading: Reading, names: Sequence[str], rows: Sequence[Sequence[Any]]) -> Table:
    """Rows that are all data."""
    check_lengths(rows, len(names))
    reading.limits.check_shape(len(rows), len(names))
    reading.usual_mark = suggested_mark(zip(*rows[:SAMPLE_ROWS], strict=True))
    columns = zip(*rows, strict=True) if rows else ([] for _ in names)
    return assemble(
        reading,
        [reading.from_objects(name, cells) for name, cells in zip(names, columns, strict=True)],
    )


def check_lengths(rows: Sequence[Sequence[Any]], width: int) -> None:
    for at, row in enumerate(rows):
        if len(row) != width:
            raise UnreadableFileError(
                f"Row {at + 1} has {len(row)} values, but there are {width} columns. Give every "
                "row one value per column, with null for a missing one.",
                f"/rows/{at}",
            )


def note_blank_rows(reading: Reading, count: int) -> None:
    if count:
        reading.note("blank-rows", f"{count} blank rows among the data were skipped.")
