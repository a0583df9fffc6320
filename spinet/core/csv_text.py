"""CSV in which users' text stays text in a spreadsheet."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r]")
_NEEDS_QUOTES = re.compile(r'[,;"\t\r\n]')


def csv_pieces(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """The text, some rows at a time. None is an empty cell."""
    # Without the byte order mark, Excel takes UTF-8 for the local code page.
    yield ("" if all(map(str.isascii, header)) else "\ufeff") + _line(header)
    rows = iter(rows)
    while batch := list(islice(rows, 1000)):
        yield "".join(map(_line, batch))


def frame_as_csv(frame: pd.DataFrame) -> Iterator[str]:
    cells = frame.astype(object).where(frame.notna(), None)
    return csv_pieces(list(frame.columns), cells.itertuples(index=False, name=None))


def _line(cells: Sequence[object]) -> str:
    return ",".join(map(_cell, cells)) + "\r\n"


def _cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = f"'{value}" if _FORMULA.match(value) else value
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
