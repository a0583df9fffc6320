"""CSV in which users' text stays text in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r]")
_NEGATIVE = re.compile(r"-[0-9][0-9.,]*")
_OTHER_DELIMITER = re.compile("[;\t]")
_ROWS_PER_PIECE = 1000


def csv_pieces(
    header: Sequence[str], rows: Iterable[Sequence[object]], *, has_only_ascii: bool = True
) -> Iterator[str]:
    """Yield the text some rows at a time. None becomes an empty cell.

    `has_only_ascii` describes the rows, which are not read ahead.
    """
    # Without the byte order mark, Excel takes UTF-8 for the local code page.
    yield ("" if has_only_ascii and is_ascii(header) else "\ufeff") + _as_csv([header])
    rows = iter(rows)
    while batch := list(islice(rows, _ROWS_PER_PIECE)):
        yield _as_csv(batch)


def frame_as_csv(frame: pd.DataFrame) -> Iterator[str]:
    cells = frame.astype(object).where(frame.notna(), None)
    rows, texts = cells.itertuples(index=False, name=None), frame.select_dtypes(exclude="number")
    return csv_pieces(list(frame.columns), rows, has_only_ascii=is_ascii(texts.to_numpy().flat))


def is_ascii(cells: Iterable[object]) -> bool:
    return all(cell.isascii() for cell in cells if isinstance(cell, str))


def _as_csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    plain, quoting = csv.writer(text), csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        # In many locales a spreadsheet also splits at a semicolon or a tab that is not quoted.
        could_split = any(isinstance(cell, str) and _OTHER_DELIMITER.search(cell) for cell in row)
        (quoting if could_split else plain).writerow(map(_guarded, row))
    return text.getvalue()


def _guarded(cell: object) -> object:
    is_formula = isinstance(cell, str) and _FORMULA.match(cell) and not _NEGATIVE.fullmatch(cell)
    return f"'{cell}" if is_formula else cell
