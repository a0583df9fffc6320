"""CSV and its relatives.

The standard library's parser defines what a file means. Arrow's is many times faster, and reads
the body of a file when that is so regular that the two cannot differ.
"""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

import pyarrow as pa

from spinet.core.errors import UnreadableFileError
from spinet.data.readers.assemble import assemble
from spinet.data.readers.cells import Reading, suggested_mark
from spinet.data.readers.dialect import Dialect, QuoteError, find_delimiter, take_sample
from spinet.data.readers.grid import note_blank_rows
from spinet.data.readers.layout import FOOTER_ROWS, Layout, Row, count_footer, find_layout, is_blank
from spinet.data.readers.regular import read_regular
from spinet.data.table import Table

_BATCH_CELLS = 1 << 20
_USUAL_MARKS = {";": ",", ",": "."}


def read_delimited(reading: Reading, data: bytes) -> Table:
    delimiter, data = find_delimiter(reading, data)
    try:
        return _read(reading.attempt(), data, Dialect(delimiter))
    except QuoteError as error:
        # Tab-separated text is often written with no quoting at all.
        if delimiter != "\t":
            raise
        reading.note("quotes-kept", "The quotes do not enclose values, so they were kept as text.")
        try:
            return _read(reading, data, Dialect(delimiter, quoted=False))
        except UnreadableFileError:
            raise error from None


def _read(reading: Reading, data: bytes, dialect: Dialect) -> Table:
    sample = take_sample(dialect.rows(reading, data))
    layout = _find_layout(reading, sample)
    reading.limits.check_shape(0, len(layout.names))
    body = sample[layout.start :]
    if not body:
        raise UnreadableFileError("The file has column names but no rows. Export it with its data.")
    suggested = suggested_mark(zip_longest(*(row.cells for row in body)))
    reading.usual_mark = suggested or _USUAL_MARKS.get(dialect.delimiter)

    cells = read_regular(reading, data, dialect, layout, body[0].line)
    if cells is None:
        rows = (row for row in dialect.rows(reading, data) if row.line >= body[0].line)
        cells = _read_any(reading, rows, layout)
    arrays = zip(layout.names, cells.columns, strict=True)
    return assemble(reading, [reading.from_arrow(name, array) for name, array in arrays])


def _find_layout(reading: Reading, sample: list[Row]) -> Layout:
    """R's write.table gives its row names no header, which makes the header one value short."""
    width = len(sample[-1].cells) if sample else 0
    full = [row.cells for row in sample[1:] if len(row.cells) == width]
    above = len(sample) - len(full) - 1
    if full and len(sample[above].cells) == width - 1 and len(sample[above + 1].cells) == width:
        row_names = {cells[0] for cells in full}
        is_column = len(row_names) == len(full) > 1 and (width > 2 or "1" in row_names)
        if is_column and not is_blank([cells[-1] for cells in full]) and row_names != {"0", "1"}:
            sample[above] = Row(sample[above].line, ["", *sample[above].cells])
    return find_layout(reading, sample)


def _read_any(reading: Reading, rows: Iterator[Row], layout: Layout) -> pa.Table:
    width = len(layout.names)
    batches, pending, n_rows, n_blank, blank_run = [], list[Row](), 0, 0, 0
    for row in rows:
        if is_blank(row.cells):
            blank_run += 1
            continue
        n_rows, n_blank, blank_run = n_rows + 1, n_blank + blank_run, 0
        pending.append(row)
        if (len(pending) - FOOTER_ROWS) * width > _BATCH_CELLS:
            reading.limits.check_shape(n_rows, width)
            batches.append(_as_batch(pending[:-FOOTER_ROWS], layout))
            del pending[:-FOOTER_ROWS]
    n_footer = count_footer(reading, layout, [row.cells for row in pending[-FOOTER_ROWS:]])
    reading.limits.check_shape(n_rows - n_footer, width)
    batches.append(_as_batch(pending[: len(pending) - n_footer], layout))
    note_blank_rows(reading, n_blank)
    return pa.concat_tables(batches)


def _as_batch(rows: Sequence[Row], layout: Layout) -> pa.Table:
    width = len(layout.names)
    needed = max((at + 1 for at, name in enumerate(layout.names) if name), default=0)
    for line, cells in rows:
        if len(cells) < needed or (len(cells) > width and not is_blank(cells[width:])):
            raise UnreadableFileError(
                f"Line {line} has {len(cells)} values, but the table has {width} columns. Complete "
                "or remove that row, and quote any value that holds the delimiter. If the file was "
                "split wrongly, set `delimiter` or `header`."
            )
    padded = (
        row.cells if len(row.cells) == width else [*row.cells, *[""] * width][:width]
        for row in rows
    )
    arrays = [pa.array(column, pa.string()) for column in zip(*padded, strict=True)]
    return pa.table(arrays, names=[str(at) for at in range(width)])
