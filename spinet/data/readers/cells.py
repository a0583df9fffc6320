"""From raw cells to a column: the one place that decides what is a number, a word or missing."""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spinet.core.arrays import Floats, Integers
from spinet.core.errors import UnreadableFileError, listing, quoted
from spinet.core.limits import Limits
from spinet.core.notices import Notice
from spinet.data.readers.numbers import fitting_marks, parse_number
from spinet.data.readers.options import ReadOptions
from spinet.data.table import Column, Value
from spinet.data.table.values import fold, polarity, sort_key, tidy

USUAL_MISSING = frozenset({
    "na", "n/a", "n.a.", "<na>", "nan", "-nan", "null", "\\n", "?", ".", "inf", "+inf", "-inf",
    "infinity", "-infinity", "#n/a", "#na", "#nv", "#null!", "#div/0!", "#value!", "#ref!", "#num!",
    "#name?",
})  # fmt: skip
DASHES = frozenset({"-", "--", "\u2013", "\u2014"})
# These can be real answers, so they are missing only among numbers, or among yes and no.
DOUBTFUL_MISSING = DASHES | {"none", "missing"}

_FINDINGS = {
    "missing-values": "These were read as missing: {}. `default_missing=false` keeps them as text.",
    "decimal-comma": "Commas were read as decimal marks in {}. `decimal` overrides this.",
    "thousands-comma": "Commas were read as thousands marks in {}. `decimal` overrides this.",
    "letter-case": "Values that differ only in letter case were merged in {}.",
    "words-among-numbers": "Some columns of numbers hold words (column, word): {}. If those mean "
    "missing, upload again with `missing_values`.",
}


@dataclass
class Reading:
    """One file on its way in: what it is read with, and what has been noticed so far."""

    options: ReadOptions
    limits: Limits
    usual_mark: str | None = None  # the decimal mark that the rest of the file suggests
    _notices: list[Notice] = field(default_factory=list)
    _findings: dict[str, dict[object, None]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        given = [tidy(text) for text in self.options.missing_values]
        self._missing_words = {"", *map(fold, given)}
        self._missing_numbers = [n for text in given if (n := parse_number(text, ".")) is not None]

    @property
    def likely_mark(self) -> str:
        return self.options.decimal or self.usual_mark or "."

    def attempt(self) -> "Reading":
        """A copy whose notices are forgotten if the attempt fails."""
        return Reading(self.options, self.limits, self.usual_mark, list(self._notices))

    def note(self, code: str, message: str) -> None:
        self._notices.append(Notice(code, message))

    def notices(self) -> list[Notice]:
        return self._notices + [
            Notice(code, _FINDINGS[code].format(listing(list(subjects))))
            for code, subjects in self._findings.items()
        ]

    def is_missing(self, text: str) -> bool:
        word = fold(text)
        return word in self._missing_words or (
            self.options.default_missing and word in USUAL_MISSING
        )

    def is_declared_missing(self, value: Value) -> bool:
        if isinstance(value, str):
            return fold(value) in self._missing_words
        return value in self._missing_numbers

    def clean_numbers(self, numbers: Floats) -> Floats:
        """Make missing what is infinite, or was declared missing."""
        gone = np.isinf(numbers)
        if gone.any():
            self._find("missing-values", "inf")
        if self._missing_numbers:
            gone |= np.isin(numbers, self._missing_numbers)
        return np.where(gone, np.nan, numbers) if gone.any() else numbers

    def from_arrow(self, name: str, array: pa.Array | pa.ChunkedArray) -> Column:
        kind = array.type
        if pa.types.is_dictionary(kind):
            return self.from_arrow(name, array.cast(kind.value_type))
        if pa.types.is_string(kind) or pa.types.is_large_string(kind):
            return self._from_strings(name, array)
        numeric = (
            pa.types.is_integer,
            pa.types.is_floating,
            pa.types.is_boolean,
            pa.types.is_decimal,
        )
        if any(is_kind(kind) for is_kind in numeric):
            numbers = array.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
            return Column.from_cells(name, self.clean_numbers(numbers))
        return self.from_objects(name, array.to_pylist())

    def from_objects(self, name: str, cells: Sequence[Any]) -> Column:
        """A column from Python values of any type, as JSON and spreadsheets give them."""
        if set(map(type, cells)) <= {float, int, bool, type(None)}:
            return Column.from_cells(name, self.clean_numbers(np.array(cells, dtype=float)))
        distinct: dict[Value, int] = {}
        codes = [distinct.setdefault(plain_value(cell), len(distinct)) for cell in cells]
        return self._from_distinct(name, list(distinct), np.array(codes))

    def _from_strings(self, name: str, array: pa.Array | pa.ChunkedArray) -> Column:
        if column := self._plain_numbers(name, array):
            return column
        encoded = pa.chunked_array(array.fill_null("")).dictionary_encode().combine_chunks()
        return self._from_distinct(name, encoded.dictionary.to_pylist(), encoded.indices.to_numpy())

    def _plain_numbers(self, name: str, array: pa.Array | pa.ChunkedArray) -> Column | None:
        """A shortcut past `_from_distinct` for a column of bare numbers and gaps."""
        if any(cell and cell[0].isalpha() and cell != "NA" for cell in array[:20].to_pylist()):
            return None
        has_commas = False
        if self.likely_mark == ",":
            if pc.any(pc.match_substring(array, ".")).as_py():
                return None
            has_commas = pc.any(pc.match_substring(array, ",")).as_py()
            array = pc.replace_substring(array, ",", ".")
        numbers, gaps = _cast(array), []
        if numbers is None and self.options.default_missing:
            is_gap = pc.is_in(array, pa.array(["", "NA"]))
            gaps = pc.unique(array.filter(is_gap)).to_pylist()
            numbers = _cast(pc.if_else(is_gap, None, array)) if gaps else None
        if numbers is None or not pc.all(pc.is_finite(numbers), min_count=0).as_py():
            return None
        if "NA" in gaps:
            self._find("missing-values", "NA")
        if has_commas:
            self._find("decimal-comma", name)
        return Column.from_cells(name, self.clean_numbers(numbers.to_numpy(zero_copy_only=False)))

    def _from_distinct(self, name: str, raw: list[Value], codes: Integers) -> Column:
        raw = [tidy(cell) if isinstance(cell, str) else cell for cell in raw]
        mark = self._decimal_mark(name, [cell for cell in raw if isinstance(cell, str)])
        values = self._without_doubtful([self._interpret(cell, mark) for cell in raw])
        if not any(isinstance(value, str) for value in values):
            return Column.from_cells(name, np.array(values, dtype=float)[codes])

        counts = np.bincount(codes, minlength=len(values))
        spellings: dict[tuple[bool, Value], Value] = {}
        for at in np.argsort(-counts, kind="stable"):  # the commonest spelling stands for all
            if (value := values[at]) is not None:
                values[at] = spellings.setdefault(sort_key(value), value)
                if values[at] != value:
                    self._find("letter-case", name)
        categories = [spellings[key] for key in sorted(spellings)]
        position = {value: at for at, value in enumerate(categories)}
        cells = np.array([np.nan if value is None else position[value] for value in values], float)
        column = Column.from_cells(name, cells[codes], categories)
        for word in column.stray_words()[:3]:
            self._find("words-among-numbers", (name, word[:60]))
        return column

    def _decimal_mark(self, name: str, texts: list[str]) -> str | None:
        """The mark that this column's numbers have. None if their commas are no marks at all."""
        marks = [self.options.decimal] if self.options.decimal else fitting_marks(texts)
        if not marks:
            return None
        mark = marks[0] if len(marks) == 1 else self.usual_mark
        example = next((t for t in texts if "," in t and parse_number(t, mark or ".")), None)
        if example and mark is None:
            raise UnreadableFileError(
                f"In column {quoted(name)}, the comma in {quoted(example)} could mark decimals or "
                'thousands. Set `decimal` to "," or ".".'
            )
        if example:
            self._find("decimal-comma" if mark == "," else "thousands-comma", name)
        return mark or "."

    def _interpret(self, cell: Value, mark: str | None) -> Value | None:
        if isinstance(cell, str):
            if self.is_missing(cell):
                if not self.is_declared_missing(cell):
                    self._find("missing-values", cell)
                return None
            number = None if mark is None and "," in cell else parse_number(cell, mark or ".")
            if number is None:
                return cell
            cell = number
        if math.isinf(cell):
            self._find("missing-values", "inf")
        return cell if math.isfinite(cell) and not self.is_declared_missing(cell) else None

    def _without_doubtful(self, values: list[Value | None]) -> list[Value | None]:
        doubtful = {v for v in values if isinstance(v, str) and fold(v) in DOUBTFUL_MISSING}
        if not doubtful or not self.options.default_missing:
            return values
        rest = {value for value in values if value is not None} - doubtful
        are_numbers = bool(rest) and not any(isinstance(value, str) for value in rest)
        if not are_numbers and set(map(polarity, rest)) != {0, 1}:
            return values
        for word in sorted(doubtful):
            self._find("missing-values", word)
        return [None if value in doubtful else value for value in values]

    def _find(self, code: str, subject: object) -> None:
        self._findings.setdefault(code, {})[subject] = None


def suggested_mark(columns: Iterable[Iterable[Any]]) -> str | None:
    """The decimal mark that some column shows beyond doubt, unless another shows the other."""
    shown = set()
    for cells in columns:
        marks = fitting_marks(map(tidy, {cell for cell in cells if isinstance(cell, str)}))
        if len(marks) == 1:
            shown.add(marks[0])
    return shown.pop() if len(shown) == 1 else None


def _cast(array: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray | None:
    try:
        array[:50].cast(pa.float64())  # a failing cast is slow, so find out early
        return array.cast(pa.float64())
    except pa.ArrowInvalid:
        return None


def plain_value(cell: Any) -> Value:
    if cell is None:
        return ""
    if isinstance(cell, int | float):
        return "" if math.isnan(cell) else float(cell)
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    return str(cell)
