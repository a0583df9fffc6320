"""CSV in which users' text stays text in a spreadsheet."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r]")
_NEEDS_QUOTES = re.compile(r'[,;"\t\r\n]')


def csv_pieces(
    header: Sequence[str], rows: Iterable[Sequence[object]], *, has_only_ascii: bool = True
) -> Iterator[str]:
    """The text, some rows at a time. None is an empty cell. `has_only_ascii` is of the rows."""
    # Without the byte order mark, Excel takes UTF-8 for the local code page.
    yield ("" if has_only_ascii and is_ascii(header) else "\ufeff") + _line(header)
    rows = iter(rows)
    while batch := list(islice(rows, 1000)):
        yield "".join(map(_line, batch))


def frame_as_csv(frame: pd.DataFrame) -> Iterator[str]:
    cells = frame.astype(object).where(frame.notna(), None)
    rows, texts = cells.itertuples(index=False, name=None), frame.select_dtypes(exclude="number")
    return csv_pieces(list(frame.columns), rows, has_only_ascii=is_ascii(texts.to_numpy().flat))


def is_ascii(cells: Iterable[object]) -> bool:
    return all(cell.isascii() for cell in cells if isinstance(cell, str))


def _line(cells: Sequence[object]) -> str:
    return ",".join(map(_cell, cells)) + "\r\n"


def _cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = f"'{value}" if _FORMULA.match(value) else value
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
