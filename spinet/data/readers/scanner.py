"""A compiled pass over regular delimited text, which reads plain numbers as it goes.

Arrow's CSV reader took three times as long as pandas to give the same columns.
"""

import math
from typing import NamedTuple

import numpy as np

from spinet.core.arrays import Array, Flags, Floats, Integers
from spinet.core.compiled import compiled, inlined

IRREGULAR = -1

_QUOTE, _SPACE, _CR, _LF, _PLUS, _MINUS, _ZERO, _E, _N, _A = b'" \r\n+-0eNA'
_POWERS = np.array([float(10**n) for n in range(36)])
_POWER_ERRORS = np.array([float(10**n - int(power)) for n, power in enumerate(_POWERS)])
_MOST_MANTISSA = 10**17


class Scan(NamedTuple):
    numbers: Floats  # (columns, rows), shared with the scans of the file's other pieces
    first: int  # this scan's first row in `numbers`
    room: int  # rows past this many are only counted
    sizes: Integers  # by column, as are the flags: the bytes in its cells
    has_text: Flags
    has_na: Flags
    has_mark: Flags
    last_starts: Integers  # row r starts at last_starts[r % len(last_starts)]

    @staticmethod
    def blank(numbers: Floats, first: int, room: int, n_last: int) -> "Scan":
        width = len(numbers)
        text, na, mark = np.zeros((3, width), bool)
        sizes, last_starts = np.zeros(width, np.int64), np.zeros(n_last, np.int64)
        return Scan(numbers, first, room, sizes, text, na, mark, last_starts)


@compiled
def count_lines(text: Array) -> int:
    """The last one need not have a line end."""
    count = 1
    for at in range(len(text) - 1):
        count += text[at] == _LF
    return count


@compiled
def scan_numbers(text: Array, delimiter: int, mark: int, scan: Scan) -> int:
    """Fill in `scan` and count the rows. IRREGULAR if one is ragged, blank or oddly quoted."""
    numbers, first, room, sizes, has_text, has_na, has_mark, last_starts = scan
    width = len(numbers)
    at = row = 0
    while at < len(text):
        last_starts[row % len(last_starts)] = at
        has_content = False
        for column in range(width):
            start, is_last = at, column == width - 1
            number, is_marked, end = _number(text, start, mark)
            if _byte(text, end) == delimiter and not is_last and not math.isnan(number):
                at, has_content = end + 1, True  # by far the commonest case
            else:
                start, end, at = _cell(text, start, delimiter, is_last)
                if at == IRREGULAR:
                    return IRREGULAR
                has_content = has_content or _is_visible(text, start, end)
                number, is_marked, number_end = _number(text, start, mark)
                if end > start and (math.isnan(number) or number_end != end):
                    is_na = end == start + 2 and text[start] == _N and text[start + 1] == _A
                    has_na[column] |= is_na
                    has_text[column] |= not is_na
            sizes[column] += end - start
            has_mark[column] |= is_marked
            if row < room:
                numbers[np.uint64(column), np.uint64(first + row)] = number
        if not has_content:
            return IRREGULAR
        row += 1
    return row


@compiled
def copy_texts(
    text: Array, delimiter: int, slots: Integers, offsets: Integers, target: Array
) -> None:
    """Copy each column whose slot is not -1 to `target`, from offsets[slot, 0] on."""
    at = 0
    for row in range(offsets.shape[1] - 1):
        for column, slot in enumerate(slots):
            source, end, at = _cell(text, at, delimiter, column == len(slots) - 1)
            if slot < 0:
                continue
            filled = offsets[slot, row]
            while source < end:
                target[filled] = text[source]
                source += 2 if text[source] == _QUOTE else 1
                filled += 1
            offsets[slot, row + 1] = filled


@inlined
def _cell(text: Array, start: int, delimiter: int, is_last: bool) -> tuple[int, int, int]:
    """Where the cell's content starts and ends, and where the next cell starts."""
    end, size = start, len(text)
    if start < size and text[start] == _QUOTE:
        start = end = start + 1
        while end < size and (text[end] != _QUOTE or _byte(text, end + 1) == _QUOTE):
            end += 2 if text[end] == _QUOTE else 1
        if end == size:
            return start, end, IRREGULAR
        after = end + 1
    else:
        while not _ends_cell(_byte(text, end), delimiter):
            end += 1
        after = end
    byte = _byte(text, after)
    if not is_last:
        return start, end, after + 1 if byte == delimiter else IRREGULAR
    if byte == _CR:
        return start, end, after + (2 if _byte(text, after + 1) == _LF else 1)
    return start, end, after + 1 if byte == _LF else IRREGULAR


@inlined
def _ends_cell(byte: int, delimiter: int) -> bool:
    return (byte == delimiter) | (byte == _LF) | (byte == _CR) | (byte == _QUOTE)


@inlined
def _byte(text: Array, at: int) -> int:
    """The text ends as if with a line end. An unsigned index is spared the check for a negative."""
    return int(np.int64(text[np.uint64(at)])) if at < len(text) else _LF


@inlined
def _is_visible(text: Array, start: int, end: int) -> bool:
    while start < end and not _SPACE < text[start] < 127:
        start += 1
    return start < end


@inlined
def _number(text: Array, at: int, mark: int) -> tuple[float, bool, int]:
    """The plain number that starts here, or NaN; whether it has a decimal mark; and its end."""
    is_negative = _byte(text, at) == _MINUS
    first = at + is_negative
    mantissa, at = _digits(text, first, 0)
    n_digits, power = at - first, 0
    is_marked = _byte(text, at) == mark
    if is_marked:
        first = at + 1
        mantissa, at = _digits(text, first, mantissa)
        n_digits, power = n_digits + at - first, first - at
    if _byte(text, at) | _SPACE == _E:  # in either case
        sign, first = _byte(text, at + 1), at + 2
        exponent, after = _digits(text, first, 0)
        if after > first and sign in (_PLUS, _MINUS):
            at, power = after, power + (exponent if sign == _PLUS else -exponent)
    if not n_digits or abs(power) >= len(_POWERS):
        return math.nan, False, at
    return _scaled(mantissa, power) * (1 - 2 * is_negative), is_marked, at


@inlined
def _digits(text: Array, at: int, value: int) -> tuple[int, int]:
    while value < _MOST_MANTISSA:
        digit = _byte(text, at) - _ZERO
        if digit < 0 or digit > 9:
            break
        value, at = 10 * value + digit, at + 1
    return value, at


@inlined
def _scaled(mantissa: int, power: int) -> float:
    """mantissa * 10 ** power, correctly rounded, or NaN where that is in doubt."""
    high, scale, scale_error = float(mantissa), _POWERS[abs(power)], _POWER_ERRORS[abs(power)]
    if mantissa <= 2**53 and not scale_error:  # both are exact, so one rounding is right
        return float(high * scale if power >= 0 else high / scale)
    if power > 0:
        return math.nan
    quotient = high / scale
    # The remainder of that division, from parts that are short enough to multiply exactly.
    a, c = np.float64(np.float32(quotient)), np.float64(np.float32(scale))
    b, d = quotient - a, scale - c + scale_error
    rest = (high - a * c - a * d - b * c - b * d + (mantissa - int(high))) / scale
    below, above = quotient + rest * (1 - 1e-6), quotient + rest * (1 + 1e-6)
    return float(below) if below == above else math.nan
