"""CSV and its relatives.

The standard library's parser defines what a file means. Arrow's is several times faster, and
reads the body of a large file when that is so regular that the two cannot differ.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from app.errors import UnreadableFileError
from app.readers.assemble import assemble
from app.readers.cells import Reading, suggested_mark
from app.readers.dialect import Dialect, QuoteError, find_delimiter, take_sample
from app.readers.grid import note_blank_rows
from app.readers.layout import FOOTER_ROWS, Layout, Row, count_footer, find_layout, is_blank
from app.readers.text import lines_of
from app.table import Table

LARGE_BYTES = 1 << 18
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

    cells = _read_regular(reading, data, dialect, layout, body[0].line)
    if cells is None:
        rows = (row for row in dialect.rows(reading, data) if row.line >= body[0].line)
        cells = _read_any(reading, rows, layout)
    columns = zip(layout.names, cells.columns, strict=True)
    return assemble(reading, [reading.from_arrow(name, array) for name, array in columns])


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


def _read_regular(
    reading: Reading, data: bytes, dialect: Dialect, layout: Layout, first_line: int
) -> pa.Table | None:
    """None if the body is anything but rectangular, cleanly quoted, and without blank rows."""
    delimiter, width = dialect.delimiter, len(layout.names)
    if len(data) < LARGE_BYTES or delimiter == " " or not delimiter.isascii() or not dialect.quoted:
        return None
    start = sum(len(line.encode()) for line in islice(lines_of(data), first_line - 1))
    end = len(data)
    while data[end - 1] in b"\r\n":
        end -= 1
    body = memoryview(data)[start:end]
    if data.find(b'"', start) >= 0 and not _is_cleanly_quoted(body, delimiter):
        return None

    names, batches, n_rows = [str(at) for at in range(width)], [], 0
    try:
        for batch in arrow_csv.open_csv(
            pa.py_buffer(body),
            arrow_csv.ReadOptions(column_names=names, block_size=max(1 << 22, 1000 * width)),
            arrow_csv.ParseOptions(
                delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        ):
            batches.append(batch)
            n_rows += batch.num_rows
            reading.limits.check_shape(n_rows - FOOTER_ROWS, width)
    except pa.ArrowInvalid:
        return None
    cells = pa.Table.from_batches(batches)
    if _has_blank_row(cells):
        return None
    tail = [list(row.values()) for row in cells.slice(max(0, n_rows - FOOTER_ROWS)).to_pylist()]
    n_rows -= count_footer(reading, layout, tail)
    reading.limits.check_shape(n_rows, width)
    return cells.slice(0, n_rows)


def _is_cleanly_quoted(body: memoryview, delimiter: str) -> bool:
    """Whether every quote opens a value, closes one, or is doubled."""
    text = np.frombuffer(body, np.uint8)
    quotes = np.flatnonzero(text == ord('"'))
    before, after = quotes[0::2] - 1, quotes[1::2] + 1
    neighbours = text[np.concatenate([before[before >= 0], after[after < len(text)]])]
    return len(quotes) % 2 == 0 and bool(
        np.isin(neighbours, list(f'{delimiter}"\r\n'.encode())).all()
    )


def _has_blank_row(cells: pa.Table) -> bool:
    blank = pa.scalar(True)
    for column in cells.columns:
        blank = pc.and_(blank, pc.equal(pc.utf8_trim_whitespace(column), ""))
        if not pc.any(blank).as_py():
            return False
    return True
