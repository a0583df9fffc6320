"""Find the table in rows as people lay them out: titles, a header or none, units, totals."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice, pairwise, zip_longest
from typing import Any, NamedTuple

from spinet.core.errors import UnreadableFileError, listing
from spinet.data.readers.assemble import as_name, default_names
from spinet.data.readers.cells import DASHES, DOUBTFUL_MISSING, Reading
from spinet.data.readers.numbers import is_number
from spinet.data.table.values import fold, polarity

SAMPLE_ROWS = 200
FOOTER_ROWS = 8
_TYPED_COLUMNS, _TYPED_CELLS = 500, 50  # enough to tell names from data

_ASSUMED = "The first row was taken for column names. `header=false` overrides this."
_GUARD = re.compile(r"^'(?=[=+\-@])")  # keeps a name from being a formula, as in our own CSV
_TOTAL = re.compile(r"(grand )?(totals?|sum|mean|average|summe|gesamt|totaal|somme|totale)\s*:?")


class Row(NamedTuple):
    line: int
    cells: Sequence[Any]

    @property
    def start(self) -> str:
        """The first cell that is not blank."""
        return next(iter(_filled(self.cells)), "")


class _Type(Enum):
    GAP = auto()
    NUMBER = auto()
    YES_NO = auto()
    TEXT = auto()


@dataclass(frozen=True)
class Layout:
    names: list[str]
    start: int  # how many of the rows that were looked at come before the data
    types: dict[int, _Type]  # the columns whose values are all numbers, or all yes and no


def is_blank(cells: Sequence[Any]) -> bool:
    return not any(map(_is_filled, cells))


def find_layout(reading: Reading, rows: Sequence[Row]) -> Layout:
    """Decide from the first rows, none of which is blank."""
    if not rows:
        raise UnreadableFileError("The file is empty. Check the export, and send it again.")
    types = _column_types(reading, rows)
    wanted = reading.options.header
    if isinstance(wanted, bool) or not wanted:
        header, start = _find_header(reading, rows, types, None if wanted is None else bool(wanted))
    else:
        header = next((at for at, row in enumerate(rows) if row.line == wanted), None)
        if header is None:
            raise UnreadableFileError(
                f"`header` is {wanted}, but that line is blank or not near the top of the file."
            )
        start = header + 1
    if header is not None and wanted is None and _starts_with_dashes(rows[start:]):
        start += 1

    skipped = [row for at, row in enumerate(rows[:start]) if at != header]
    if skipped:
        reading.note(
            "rows-skipped",
            f"Lines {listing([row.line for row in skipped])} were taken for titles or units and "
            f"skipped: {listing([row.start for row in skipped])}. `header` overrides this.",
        )
    if header is not None:
        return Layout([_GUARD.sub("", as_name(cell)) for cell in rows[header].cells], start, types)
    if wanted is None:
        reading.note(
            "no-header",
            "The first row looks like data, so the columns are called V1, V2 and so on. "
            "`header=true` overrides this.",
        )
    width = Counter(len(row.cells) for row in rows[start:]).most_common(1)[0][0]
    used = [at for at in range(width) if any(_filled(r.cells[at : at + 1]) for r in rows[start:])]
    # Blank margins get no name, so that they are dropped if they stay blank.
    names = [""] * width
    if used:
        names[used[0] : used[-1] + 1] = default_names(used[-1] + 1 - used[0])
    return Layout(names, start, types)


def count_footer(reading: Reading, layout: Layout, tail: Sequence[Sequence[Any]]) -> int:
    """How many of the last rows are totals or notes. The first of `tail` is always data."""
    count = 0
    while count < len(tail) - 1 and _is_footer(reading, layout, tail[-1 - count]):
        count += 1
    above = {fold(text) for cells in tail[: len(tail) - count] for text in _filled(cells)}
    firsts = [_filled(cells)[0] for cells in tail[len(tail) - count :]]
    if not count or len(set(map(fold, firsts)) - above) < count:  # what recurs is data
        return 0
    reading.note("rows-skipped", f"Totals or notes below the data were skipped: {listing(firsts)}.")
    return count


def _is_footer(reading: Reading, layout: Layout, cells: Sequence[Any]) -> bool:
    filled = _filled(cells)
    types = [_type_of(reading, text) for text in filled]
    if not filled or types[0] is not _Type.TEXT:
        return False
    if _TOTAL.fullmatch(fold(filled[0])):
        return _Type.TEXT not in types[1:]
    fitting, misfits = _count_fits(reading, cells, layout.types)
    return len(filled) == 1 and len(layout.names) > 1 and misfits > fitting


def _find_header(
    reading: Reading, rows: Sequence[Row], types: dict[int, _Type], wanted: bool | None
) -> tuple[int | None, int]:
    """Return the header's position, if there is one, and that of the first row of data."""
    first = _count_titles(reading, rows, types)
    if wanted is False:
        return None, first
    end = first
    while end < len(rows) - 1 and _is_wording(reading, rows[end].cells, types):
        end += 1
    if end == first:
        is_header = wanted or _stands_out(reading, rows[first:], types)
        return (first, first + 1) if is_header else (None, first)

    # Names are more distinct than the group names above them, or the units below.
    def merit(at: int) -> tuple[int, bool]:
        touches_data = rows[end].line - rows[at].line == end - at
        return len(set(_filled(rows[at].cells))), touches_data

    header = max(range(first, end), key=merit)
    return header, end if len(types) > 1 else header + 1


def _starts_with_dashes(rows: Sequence[Row]) -> bool:
    """A row that says "no unit" of each column, unless the data below writes gaps that way too."""
    dashes = set(_filled(rows[0].cells)) if len(rows) > 2 else set()
    if not dashes or not dashes <= DASHES:
        return False
    return all(dashes.isdisjoint(_filled(row.cells)) for row in rows[1:])


def _count_titles(reading: Reading, rows: Sequence[Row], types: dict[int, _Type]) -> int:
    """Titles are rows of text, far emptier than the table, with something fuller below them."""
    sizes = [sum(map(_is_filled, row.cells)) for row in rows]
    width = max(sizes[len(rows) // 2 :])
    count = 0
    for at, (row, below) in enumerate(pairwise(rows[:30])):
        has_gap = below.line > row.line + 1
        is_text = _type_of(reading, row.start) is _Type.TEXT
        if not is_text or sizes[at] >= max(width, 2) or sizes[at] > max(2, width / 2):
            break
        fuller_below = sizes[at + 1] > sizes[at]
        stands_alone = sizes[at] == 1 and (width > 2 or (not types and fuller_below))
        if stands_alone or (fuller_below and (has_gap or _is_wording(reading, below.cells, types))):
            count = at + 1
    return count


def _stands_out(reading: Reading, rows: Sequence[Row], types: dict[int, _Type]) -> bool:
    """Whether a first row that is not plainly words above numbers is a header all the same."""
    names = [as_name(cell) for cell in rows[0].cells]
    if len(rows) == 1:
        return any(_type_of(reading, name) is _Type.TEXT for name in names)
    below = [
        {fold(as_name(c)) for c in column} for column in zip_longest(*(r.cells for r in rows[1:]))
    ]
    recurs = [fold(name) in seen for name, seen in zip(names, below, strict=False) if name]
    if not types:
        if not any(recurs) and max(map(len, names)) > 40:
            reading.note("header-assumed", _ASSUMED)
        return sum(recurs) <= len(recurs) / 2

    distinct = len(set(_filled(names))) == len(_filled(names))
    if distinct and _count_fits(reading, names, types)[1]:
        return True
    numbers = [int(name) for name in names if name.isascii() and name.isdigit() and len(name) < 10]
    counts_up = len(numbers) > 2 and all(b == a + 1 for a, b in pairwise(numbers))
    above_items = (
        len(rows) > 10 and all(len(seen - {""}) <= 2 for seen in below) and not any(recurs)
    )
    if distinct and ((counts_up and not all(recurs)) or above_items):
        reading.note("header-assumed", _ASSUMED)
        return True
    return False


def _column_types(reading: Reading, rows: Sequence[Row]) -> dict[int, _Type]:
    # Titles and names are near the top, and the last row may be a note.
    lower = rows[max(1, min(len(rows) // 2, 30)) : -1 if len(rows) > 4 else None]
    types = {}
    for at, cells in enumerate(zip_longest(*(row.cells[:_TYPED_COLUMNS] for row in lower))):
        seen = Counter[_Type]()
        for cell, count in Counter(islice(filter(_is_filled, cells), _TYPED_CELLS)).items():
            seen[_type_of(reading, as_name(cell))] += count
        del seen[_Type.GAP]
        for kind in (_Type.NUMBER, _Type.YES_NO):
            if seen[kind] > 0.6 * seen.total():
                types[at] = kind
    return types


def _is_wording(reading: Reading, cells: Sequence[Any], types: dict[int, _Type]) -> bool:
    fitting, misfits = _count_fits(reading, cells, types)
    return misfits > fitting


def _count_fits(reading: Reading, cells: Sequence[Any], types: dict[int, _Type]) -> tuple[int, int]:
    """How many cells are, and are not, of their column's type."""
    found = [
        (_type_of(reading, as_name(cells[at])), kind)
        for at, kind in types.items()
        if at < len(cells)
    ]
    fitting = sum(own is kind for own, kind in found)
    misfits = sum(own not in (kind, _Type.GAP, _Type.NUMBER) for own, kind in found)
    return fitting, misfits


def _type_of(reading: Reading, text: str) -> _Type:
    if reading.is_missing(text) or fold(text) in DOUBTFUL_MISSING:
        return _Type.GAP
    if is_number(text):
        return _Type.NUMBER
    return _Type.TEXT if polarity(text) is None else _Type.YES_NO


def _is_filled(cell: Any) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else cell is not None


def _filled(cells: Sequence[Any]) -> list[str]:
    return [text for text in map(as_name, cells) if text]
