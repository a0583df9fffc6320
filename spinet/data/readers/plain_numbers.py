"""A shortcut past `cells` for a column of bare numbers and gaps, all of it in Arrow."""

from dataclasses import replace
from typing import TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from spinet.core.arrays import Integers
from spinet.data.readers.reading import Reading
from spinet.data.table import Column
from spinet.data.table.spellings import MOST_SPELLINGS, Spellings
from spinet.data.table.values import CODE

Cells: TypeAlias = "pa.Array | pa.ChunkedArray"


def read_plain_numbers(reading: Reading, name: str, array: Cells) -> Column | None:
    """None if any cell needs a closer look."""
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
    """With each row's position among them. A null counts as a blank."""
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
