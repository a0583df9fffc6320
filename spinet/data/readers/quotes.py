"""A quote that opens a value by accident, and one further down that happens to close it."""

import csv
from collections.abc import Iterable, Iterator

from spinet.data.readers.layout import Layout
from spinet.data.readers.profile import Row
from spinet.data.readers.reading import Reading, naming_lines


def without_stray_quotes(
    reading: Reading, rows: Iterable[Row], layout: Layout, delimiter: str
) -> Iterator[Row]:
    """A row of several lines becomes several rows, if each line is a row of this table."""
    parted: list[int] = []
    doubtful: list[int] = []
    for row in rows:
        alone = _as_rows(row, delimiter, len(layout.names))
        fits = [layout.profile.fit(own) for own in alone]
        do_fit = all(fit.fitting and not fit.is_wording for fit in fits)
        if alone and (do_fit or delimiter == "\t"):  # prose has commas, but hardly ever tabs
            parted.append(row.line)
            yield from alone
            continue
        if len(alone) > 3:
            doubtful.append(row.line)
        yield row
    if parted:
        reading.note(
            "quotes-kept",
            f"A quote on {naming_lines(parted)} would have swallowed the rows below it, so it was "
            "kept as text.",
        )
    if doubtful:
        reading.warn(
            "quote-spans-rows",
            f"A quoted value on {naming_lines(doubtful)} holds lines that look like rows. If they "
            "are, remove the quote that opens it and the one that closes it.",
        )


def _as_rows(row: Row, delimiter: str, width: int) -> list[Row]:
    """Its lines, each split by itself. None at all unless every one has the table's width."""
    rows = []
    for line, text in enumerate(row.spanned, start=row.line):
        if not (text := text.rstrip("\r\n")):
            continue
        cells = text.split(delimiter)
        if len(cells) != width:
            cells = next(csv.reader([text], delimiter=delimiter))
        if len(cells) != width or width == 1:
            return []
        rows.append(Row(line, cells))
    return rows if len(rows) > 1 else []
