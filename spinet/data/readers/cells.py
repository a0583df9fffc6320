"""From raw cells to a column: the one place that decides what is a number, a word or missing."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spinet.core.arrays import Integers
from spinet.core.errors import UnreadableFileError, quoted
from spinet.data.readers.numbers import are_lists, fitting_marks, parse_number
from spinet.data.readers.reading import DOUBTFUL_MISSING, Reading
from spinet.data.table import Column, Value
from spinet.data.table.answers import polarity
from spinet.data.table.column import MOST_SPELLINGS, Spellings
from spinet.data.table.values import CODE, LONG_WHOLE, as_given, as_text, fold, sort_key, tidy

_NUMERIC = (pa.types.is_integer, pa.types.is_floating, pa.types.is_boolean, pa.types.is_decimal)
Cells: TypeAlias = "pa.Array | pa.ChunkedArray"
_LARGEST_SECONDS = 1e17


def from_arrow(reading: Reading, name: str, array: Cells) -> Column:
    kind = array.type
    if pa.types.is_dictionary(kind):
        column = from_arrow(reading, name, array.cast(kind.value_type))
        if not kind.ordered:
            return column
        order = pa.chunked_array(array).combine_chunks().dictionary.to_pylist()
        return column.in_order([tidy(str(level)) for level in order])
    if _holds_long_ids(array) or pa.types.is_string_view(kind):
        return from_arrow(reading, name, array.cast(pa.large_string()))
    if pa.types.is_string(kind) or pa.types.is_large_string(kind):
        return read_plain_numbers(reading, name, array) or _from_strings(reading, name, array)
    if any(is_kind(kind) for is_kind in _NUMERIC):
        numbers = array.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
        return Column.from_cells(name, reading.clean_numbers(numbers))
    return from_objects(reading, name, array.to_pylist())


def from_objects(reading: Reading, name: str, cells: Sequence[Any]) -> Column:
    """A column from Python values of any type, as JSON and spreadsheets give them."""
    types = set(map(type, cells))
    has_ids = int in types and any(type(cell) is int and abs(cell) >= LONG_WHOLE for cell in cells)
    if types <= {float, int, bool, type(None)} and not has_ids:
        return Column.from_cells(name, reading.clean_numbers(np.array(cells, dtype=float)))
    distinct: dict[Value, int] = {}
    codes = [distinct.setdefault(plain_value(cell), len(distinct)) for cell in cells]
    return _from_distinct(reading, name, list(distinct), np.array(codes))


def plain_value(cell: Any) -> Value:
    if cell is None:
        return ""
    if isinstance(cell, int) and abs(cell) >= LONG_WHOLE:
        return str(cell)
    if isinstance(cell, int | float):
        return "" if math.isnan(cell) else float(cell)
    if isinstance(cell, list):
        cell = [as_given(item) if isinstance(item, float) else item for item in cell]
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    return str(cell)


def _holds_long_ids(array: Cells) -> bool:
    if not (pa.types.is_integer(array.type) or getattr(array.type, "scale", None) == 0):
        return False
    return bool((pc.max(array).as_py() or 0) >= LONG_WHOLE)


def _from_strings(reading: Reading, name: str, array: Cells) -> Column:
    texts, codes = distinct_texts(array)
    return _from_distinct(reading, name, texts.to_pylist(), codes)


def _from_distinct(reading: Reading, name: str, raw: list[Value], codes: Integers) -> Column:
    raw = [tidy(cell) if isinstance(cell, str) else cell for cell in raw]
    values = _without_doubtful(reading, _interpret_all(reading, name, raw))
    has_words = any(isinstance(value, str) for value in values)
    if has_words:
        column = _with_categories(reading, name, values, codes)
    else:
        column = Column.from_cells(name, np.array(values, dtype=float)[codes])

    def is_respelled(text: str, value: Value | None) -> bool:
        if value is None:  # among tags, "null" may be one
            return has_words and not reading.is_declared_missing(text)
        return isinstance(value, float) and as_text(value) != text

    pairs = enumerate(zip(raw, values, strict=True))
    lost = {at: text for at, (text, v) in pairs if isinstance(text, str) and is_respelled(text, v)}
    return replace(column, spellings=Spellings.of(lost, codes))


def _interpret_all(reading: Reading, name: str, raw: list[Value]) -> list[Value | None]:
    texts = [cell for cell in raw if isinstance(cell, str) and not reading.is_missing(cell)]
    has_lists = not reading.options.decimal and are_lists(
        list(map(as_text, raw)), reading.usual_mark
    )
    if has_lists or any(map(CODE.fullmatch, texts)):
        reading.find("kept-as-text", name)
        pairs = ((cell, _interpret(reading, cell, ".")) for cell in raw)
        return [None if value is None else as_text(cell) for cell, value in pairs]
    mark = _decimal_mark(reading, name, texts)
    return [_interpret(reading, cell, mark) for cell in raw]


def _with_categories(
    reading: Reading, name: str, values: list[Value | None], codes: Integers
) -> Column:
    values, counts = list(values), np.bincount(codes, minlength=len(values))
    commonest: dict[tuple[bool, Value], Value] = {}
    for at in np.argsort(-counts, kind="stable"):  # the commonest spelling stands for all
        if (value := values[at]) is not None:
            values[at] = commonest.setdefault(sort_key(value), value)
            if values[at] != value:
                reading.find("letter-case", name)
    categories = [commonest[key] for key in sorted(commonest)]
    position = {value: at for at, value in enumerate(categories)}
    cells = np.array([np.nan if value is None else position[value] for value in values], float)
    column = Column.from_cells(name, cells[codes], categories)
    for word in column.stray_words()[:3]:
        reading.find("words-among-numbers", (name, word[:60]))
    return column


def _decimal_mark(reading: Reading, name: str, texts: list[str]) -> str | None:
    """The mark that this column's numbers have. None if their commas are no marks at all."""
    marks = [reading.options.decimal] if reading.options.decimal else fitting_marks(texts)
    if not marks:
        return None
    mark = marks[0] if len(marks) == 1 else reading.usual_mark
    example = next((t for t in texts if "," in t and parse_number(t, mark or ".")), None)
    if example and mark is None:
        raise UnreadableFileError(
            f"In column {quoted(name)}, the comma in {quoted(example)} could mark decimals or "
            'thousands. Set `decimal` to "," or ".".'
        ).as_case("unclear-decimal", column=name, example=example)
    if example:
        reading.find("decimal-comma" if mark == "," else "thousands-comma", name)
    return mark or "."


def _interpret(reading: Reading, cell: Value, mark: str | None) -> Value | None:
    if isinstance(cell, str):
        if reading.is_missing(cell):
            if not reading.is_declared_missing(cell):
                reading.find("missing-values", cell)
            return None
        number = None if mark is None and "," in cell else parse_number(cell, mark or ".")
        if number is None or (math.isinf(number) and cell.isdecimal()):
            return cell
        cell = number
    if math.isinf(cell):
        reading.find("missing-values", "inf")
    return cell if math.isfinite(cell) and not reading.is_declared_missing(cell) else None


def _without_doubtful(reading: Reading, values: list[Value | None]) -> list[Value | None]:
    doubtful = {v for v in values if isinstance(v, str) and fold(v) in DOUBTFUL_MISSING}
    if not doubtful or not reading.options.default_missing:
        return values
    rest = {value for value in values if value is not None} - doubtful
    are_numbers = bool(rest) and not any(isinstance(value, str) for value in rest)
    if not are_numbers and set(map(polarity, rest)) != {0, 1}:
        return values
    for word in sorted(doubtful):
        reading.find("missing-values", word)
    return [None if value in doubtful else value for value in values]


def read_plain_numbers(reading: Reading, name: str, array: Cells) -> Column | None:
    """Read bare numbers and gaps within Arrow. Return None if any cell needs a closer look."""
    if any(cell and cell[0].isalpha() and cell != "NA" for cell in array[:20].to_pylist()):
        return None
    plain, has_commas = array, False
    if reading.likely_mark == ",":
        if pc.any(pc.match_substring(array, ".")).as_py():
            return None
        has_commas = pc.any(pc.match_substring(array, ",")).as_py()
        plain = pc.replace_substring(array, ",", ".")
    numbers, gaps = _cast(plain), []
    if numbers is None and reading.options.default_missing:
        is_gap = pc.is_in(plain, pa.array(["", "NA"]))
        gaps = pc.unique(plain.filter(is_gap)).to_pylist()
        numbers = _cast(pc.if_else(is_gap, None, plain)) if gaps else None
    if numbers is None or not pc.all(pc.is_finite(numbers), min_count=0).as_py():
        return None
    are_digits = (pc.max(pc.binary_length(array)).as_py() or 0) <= 1
    if not are_digits and pc.any(pc.match_substring_regex(array, f"^(?:{CODE.pattern})$")).as_py():
        return None
    if "NA" in gaps:
        reading.find("missing-values", "NA")
    if has_commas:
        reading.find("decimal-comma", name)
    column = Column.from_cells(name, reading.clean_numbers(numbers.to_numpy(zero_copy_only=False)))
    return column if are_digits else replace(column, spellings=_spellings(array, numbers))


def distinct_texts(array: Cells) -> tuple[pa.Array, Integers]:
    """Return the distinct texts, and each row's position among them. A null is a blank."""
    encoded = pa.chunked_array(array.fill_null("")).dictionary_encode().combine_chunks()
    return encoded.dictionary, encoded.indices.to_numpy()


def _cast(array: Cells) -> "Cells | None":
    try:
        array[:50].cast(pa.float64())  # a failing cast is slow, so find out early
        return array.cast(pa.float64())
    except pa.ArrowInvalid:
        return None


def _spellings(array: Cells, numbers: Cells) -> Spellings | None:
    if len(pc.unique(array[: 5 * MOST_SPELLINGS])) > MOST_SPELLINGS:
        return None
    texts, codes = distinct_texts(array)
    printed = numbers.take(pc.index_in(texts, array)).cast(texts.type)
    differing = pc.indices_nonzero(pc.not_equal(texts, printed))
    lost = dict(zip(differing.to_pylist(), texts.take(differing).to_pylist(), strict=True))
    return Spellings.of(lost, codes)


def as_dates(counts: Any, epoch: str, unit_seconds: float, *, with_time: bool) -> list[str | None]:
    seconds = np.array(counts, float) * unit_seconds
    seconds[~(np.abs(seconds) < _LARGEST_SECONDS)] = np.nan
    moments = np.datetime64(epoch, "s") + np.floor(seconds + 1e-4).astype("timedelta64[s]")
    texts = np.datetime_as_string(moments, unit="s" if with_time else "D").tolist()
    return [None if text == "NaT" else text.replace("T", " ") for text in texts]
