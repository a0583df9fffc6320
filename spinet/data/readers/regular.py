"""Arrow's reading of delimited text that is rectangular and cleanly quoted, a row to a line."""

import re
from functools import reduce
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from spinet.data.readers.body import FOOTER_ROWS, Lines, count_footer
from spinet.data.readers.dialect import Dialect
from spinet.data.readers.interruptions import could_have_subtotals
from spinet.data.readers.layout import Layout
from spinet.data.readers.profile import Row
from spinet.data.readers.reading import Reading
from spinet.data.readers.text import lines_of

_DELIMITERS = ",;:|\t"
_BLOCK_BYTES = 1 << 24  # a row must fit into one


def read_regular(
    reading: Reading, data: bytes, dialect: Dialect, layout: Layout
) -> tuple[pa.Table, Lines] | None:
    """The cells under the header, as text. None if those rows are not so regular."""
    top = list(islice(lines_of(data), layout.first_line - 1))
    start = sum(len(line.encode()) for line in top)
    body, width = data[start:].rstrip(b"\r\n"), len(layout.names)
    if dialect.delimiter not in _DELIMITERS or _has_odd_quotes(body, dialect):
        return None
    if any(line.strip() and line.encode() in body for line in top):  # The header may recur.
        return None
    names, batches, n_rows = [str(at) for at in range(width)], [], 0
    try:
        for batch in csv.open_csv(
            pa.BufferReader(body),
            csv.ReadOptions(column_names=names, block_size=_BLOCK_BYTES),
            csv.ParseOptions(delimiter=dialect.delimiter, ignore_empty_lines=False),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        ):
            if _has_blank_row(batch):
                return None
            batches.append(batch)
            n_rows += batch.num_rows
            reading.limits.check_shape(n_rows - FOOTER_ROWS, width)
    except pa.ArrowInvalid:  # a row is too short or too long
        return None
    cells = pa.Table.from_batches(batches)
    if could_have_subtotals(cells):
        return None
    lines = np.arange(layout.first_line, layout.first_line + n_rows)
    last = zip(lines[-FOOTER_ROWS:].tolist(), cells[-FOOTER_ROWS:].to_pylist(), strict=True)
    n_footer = count_footer(reading, layout, [Row(line, list(row.values())) for line, row in last])
    n_rows -= n_footer
    reading.limits.check_shape(n_rows, width)
    return cells[:n_rows], Lines(lines[:n_rows], lines[:0], lines[:0], n_footer > 0)


def _has_odd_quotes(body: bytes, dialect: Dialect) -> bool:
    """Arrow would pass over a stray quote, and miscount the lines of a value that has several."""
    if b'"' not in body:
        return False
    return dialect.padded or not re.fullmatch(rb'(?:[^"]++|"[^"\r\n]*+")*+', body)


def _has_blank_row(batch: pa.RecordBatch) -> bool:
    are_blank = (pc.equal(pc.utf8_trim_whitespace(column), "") for column in batch.columns)
    return bool(pc.any(reduce(pc.and_, are_blank)).as_py())
