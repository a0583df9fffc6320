"""What the columns of a table hold, by which a row is told from a title, a header or a total."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import zip_longest
from typing import Any, NamedTuple

from spinet.data.readers.assemble import as_name
from spinet.data.readers.numbers import is_number
from spinet.data.readers.reading import DOUBTFUL_MISSING, Reading
from spinet.data.table.answers import polarity
from spinet.data.table.values import fold

_MOST_COLUMNS = 500  # enough to tell names from data
_MOST_ANSWERS = 7


@dataclass
class Row:
    line: int
    cells: Sequence[Any]
    spanned: Sequence[str] = ()  # its lines of text, if a quoted value makes it take several

    @property
    def next_line(self) -> int:
        return self.line + max(1, len(self.spanned))

    @cached_property
    def texts(self) -> list[str]:
        return [as_name(cell) for cell in self.cells]

    @cached_property
    def filled(self) -> list[str]:
        return [text for text in self.texts if text]


class Type(Enum):
    GAP = auto()
    NUMBER = auto()
    YES_NO = auto()
    TEXT = auto()


class Fit(NamedTuple):
    """How many of a row's cells are, and are not, what their columns hold."""

    fitting: int
    misfits: int

    @property
    def is_wording(self) -> bool:
        return self.misfits > self.fitting


@dataclass(frozen=True)
class Pattern:
    type: Type
    seen: frozenset[str]
    is_closed: bool  # a few values recur, so a new one stands out
    has_gaps: bool


class Profile:
    def __init__(self, reading: Reading, rows: Sequence[Row]) -> None:
        """Profile the first rows, none of which is blank."""
        self._reading = reading
        # Titles and names are near the top, and the last row may be a note.
        lower = rows[max(1, min(len(rows) // 2, 30)) : -1 if len(rows) > 4 else None]
        columns = zip_longest(*(row.cells[:_MOST_COLUMNS] for row in lower))
        found = {at: self._pattern_of(cells) for at, cells in enumerate(columns)}
        self.patterns = {at: pattern for at, pattern in found.items() if pattern}

    def type_of(self, text: str) -> Type:
        if self._reading.is_missing(text) or fold(text) in DOUBTFUL_MISSING:
            return Type.GAP
        if is_number(text):
            return Type.NUMBER
        return Type.TEXT if polarity(text) is None else Type.YES_NO

    def fit(self, row: Row) -> Fit:
        verdicts = [self.fits(at, text) for at, text in enumerate(row.texts[:_MOST_COLUMNS])]
        return Fit(verdicts.count(True), verdicts.count(False))

    def fits(self, at: int, text: str) -> bool | None:
        """None if the cell says nothing either way."""
        pattern = self.patterns.get(at)
        if pattern is None or (kind := self.type_of(text)) is Type.GAP:
            return None
        if fold(text) in pattern.seen or (kind is pattern.type and kind is not Type.TEXT):
            return True
        return None if kind is Type.NUMBER else False

    def _pattern_of(self, cells: Sequence[Any]) -> Pattern | None:
        """None for free text."""
        texts, types = Counter(map(as_name, cells)), Counter[Type]()
        for text, count in texts.items():
            types[self.type_of(text)] += count
        has_gaps = bool(types.pop(Type.GAP, 0))
        seen = frozenset(fold(text) for text in texts if text)
        is_closed = 0 < len(seen) <= _MOST_ANSWERS and types.total() >= max(10, 3 * len(seen))
        for kind in (Type.NUMBER, Type.YES_NO):
            if types[kind] > 0.6 * types.total():
                return Pattern(kind, seen, is_closed, has_gaps)
        return Pattern(Type.TEXT, seen, is_closed, has_gaps) if is_closed else None


def is_blank(cells: Sequence[Any]) -> bool:
    return not any(cell.strip() if isinstance(cell, str) else cell is not None for cell in cells)
