"""The quick way through a large delimited file: one that is rectangular and cleanly quoted."""

from dataclasses import dataclass, replace
from itertools import accumulate, islice, pairwise

import numpy as np
import pyarrow as pa

from spinet.core.arrays import Array, Flags, Floats
from spinet.core.parallel import count_cores, map_in_threads
from spinet.data.readers.cells import Reading
from spinet.data.readers.dialect import Dialect
from spinet.data.readers.layout import FOOTER_ROWS, Layout, count_footer
from spinet.data.readers.scanner import IRREGULAR, Scan, copy_texts, count_lines, scan_numbers
from spinet.data.readers.text import lines_of
from spinet.data.table import Column

PIECE_BYTES = 1 << 22
_DELIMITERS = ",;:|\t"


@dataclass(frozen=True)
class _Piece:
    """Some whole rows, which one thread reads."""

    text: Array
    scan: Scan
    n_rows: int


def read_regular(
    reading: Reading, data: bytes, dialect: Dialect, layout: Layout, first_line: int
) -> list[Column] | None:
    """None if the rows from `first_line` on are not so regular."""
    delimiter, mark = dialect.delimiter, reading.likely_mark
    if delimiter not in _DELIMITERS or delimiter == mark or not dialect.quoted:
        return None
    width, limits = len(layout.names), reading.limits

    def scanned(text: Array, numbers: Floats, first: int, room: int) -> _Piece:
        scan = Scan.blank(numbers, first, room, FOOTER_ROWS)
        return _Piece(text, scan, scan_numbers(text, ord(delimiter), ord(mark), scan))

    def all_scanned(texts: list[Array], rooms: list[int]) -> list[_Piece]:
        # One array for all pieces: fresh memory costs more than the parsing does.
        numbers, firsts = np.empty((width, sum(rooms))), [0, *accumulate(rooms)]
        return map_in_threads(
            lambda at: scanned(texts[at], numbers, firsts[at], rooms[at]),
            range(len(texts)),
            len(texts),
        )

    # Lines are a guess at rows. Past a limit the rows are counted first, which takes no memory.
    texts = _split(data, first_line)
    rooms = map_in_threads(count_lines, texts, len(texts))
    if sum(rooms) > min(limits.max_rows, limits.max_cells // width):
        rooms = [0] * len(texts)
    pieces = all_scanned(texts, rooms)
    last = pieces[-1]
    is_tail_split = len(pieces) > 1 and last.n_rows < FOOTER_ROWS
    if is_tail_split or any(piece.n_rows == IRREGULAR for piece in pieces):
        return None

    starts = np.sort(last.scan.last_starts[: last.n_rows])
    tail = [row.cells for row in dialect.rows(reading, last.text[starts[0] :].tobytes())]
    n_footer = count_footer(reading, layout, tail)
    limits.check_shape(sum(piece.n_rows for piece in pieces) - n_footer, width)
    if n_footer:
        text, scan = last.text[: starts[-n_footer]], last.scan
        pieces[-1] = scanned(text, scan.numbers, scan.first, scan.room)
    counts = [piece.n_rows for piece in pieces]
    if counts[:-1] != rooms[:-1] or counts[-1] > rooms[-1]:
        pieces = all_scanned([piece.text for piece in pieces], counts)
    return _columns(reading, layout.names, pieces, ord(delimiter))


def _split(data: bytes, first_line: int) -> list[Array]:
    start = sum(len(line.encode()) for line in islice(lines_of(data), first_line - 1))
    end = len(data)
    while data[end - 1] in b"\r\n":
        end -= 1
    has_quotes = data.find(b'"', start) >= 0  # then a line end need not end a row
    count = 1 if has_quotes else min(count_cores(), 1 + (end - start) // PIECE_BYTES)
    cuts = {
        data.find(b"\n", start + (end - start) * at // count, end) + 1 for at in range(1, count)
    }
    text = np.frombuffer(data, np.uint8)
    return [text[low:high] for low, high in pairwise(sorted({start, end} | cuts - {0}))]


def _columns(
    reading: Reading, names: list[str], pieces: list[_Piece], delimiter: int
) -> list[Column]:
    has_text, has_na, has_mark = np.any(
        [(p.scan.has_text, p.scan.has_na, p.scan.has_mark) for p in pieces], axis=0
    )
    as_text = has_text if reading.options.default_missing else has_text | has_na
    chunks = map_in_threads(lambda piece: _texts(piece, delimiter, as_text), pieces, len(pieces))
    texts = dict(zip(np.flatnonzero(as_text).tolist(), zip(*chunks, strict=True), strict=True))

    numbers = pieces[0].scan.numbers[:, : sum(piece.n_rows for piece in pieces)]

    def column(own: Reading, at: int) -> Column:
        if at in texts:
            return own.from_arrow(names[at], pa.chunked_array(texts[at]))
        found = own.from_numbers(names[at], numbers[at], has_na[at], has_mark[at])
        cells = numbers[at, : len(found.cells)]
        cells[:] = found.cells  # so that the next column can reuse the copy's memory
        return replace(found, cells=cells)

    return reading.in_threads(column, len(names), len(pieces))


def _texts(piece: _Piece, delimiter: int, wanted: Flags) -> list[pa.Array]:
    if not wanted.any():
        return []
    sizes = piece.scan.sizes[wanted]
    offsets = np.empty((len(sizes), piece.n_rows + 1), np.int64)
    offsets[:, 0] = sizes.cumsum() - sizes
    target = np.empty(sizes.sum(), np.uint8)
    copy_texts(piece.text, delimiter, np.where(wanted, wanted.cumsum() - 1, -1), offsets, target)
    return [
        pa.LargeStringArray.from_buffers(piece.n_rows, pa.py_buffer(own), pa.py_buffer(target))
        for own in offsets
    ]
