"""A binary matrix in the form that the solver reads fastest.

Equal rows are merged into one pattern with a count. Columns are grouped into blocks of a few
bits, and a pattern lists one code for each block that holds a 1. A product with the matrix then
costs one table look-up per code: dense data needs a fraction of its cells, and sparse data no
more than its non-zeros. A column of ones, for the intercept, comes last.

Covariates stand between the items and the intercept. They are no bits, so their columns are 0 in
the codes, and each product adds their part from a dense matrix.

Patterns come in quads, whose four have equally many codes: the empty code 0 fills them up. One
short loop then serves four patterns.
"""

import math
from typing import NamedTuple

import numpy as np

from spinet.compute.compiled import compiled, inlined, inner, inner_sums
from spinet.core.arrays import Array, Flags, Floats, Integers
from spinet.maths.ising.rows import BinaryRows
from spinet.maths.vectors import dot

QUAD = 4
MOST_COLUMNS = 32_000

_MOST_CODES = 1 << 16  # two bytes each, as memory is what limits the speed on many rows
_WIDEST_BLOCK = 9


class Patterns(NamedTuple):
    counts: Floats  # how many rows each pattern stands for
    sums: Integers  # each pattern's number of ones, without the intercept
    code_start: Integers  # pattern i owns codes[code_start[i]:code_start[i + 1]]
    codes: Integers  # block << width | the block's bits
    is_mostly_one: Flags  # by column
    rare_start: Integers  # column k has its rarer value in rare[rare_start[k]:rare_start[k + 1]]
    rare: Integers
    covariates: Floats  # (r, patterns), between -1 and 1
    n_items: int
    n_columns: int  # with the covariates and the intercept
    width: int
    n_blocks: int


def pack(
    rows: BinaryRows, counts: Floats | None = None, covariates: Floats | None = None
) -> Patterns:
    """`counts` says how many rows each stands for, and `covariates` has a row for each."""
    covariates = np.empty((len(rows), 0)) if covariates is None else covariates
    firsts, counts = distinct_rows(
        rows, np.ones(len(rows)) if counts is None else counts, covariates
    )
    sums, n_columns = rows.sums()[firsts], rows.n_columns + covariates.shape[1] + 1
    width = _cheapest_width(len(firsts), n_columns, density=(sums.mean() + 1) / n_columns)
    # Alike patterns share a quad. The last is filled up with copies that count for nothing.
    order = np.argsort(sums, kind="stable")
    order = np.append(order, order[-1:].repeat(-len(order) % QUAD))
    counts, sums = counts[order] * (np.arange(len(order)) < len(firsts)), sums[order]
    bits = np.zeros((len(order), (n_columns + 7) // 8), np.uint8)
    bits[:, : rows.bits.shape[1]] = rows.bits[firsts[order]]
    code_start, codes = _encode(bits, sums + 1, n_columns, width)
    return Patterns(
        counts,
        sums,
        code_start,
        codes,
        *_list_rarer_values(bits, int(sums.sum()), n_columns),
        covariates=np.ascontiguousarray(covariates[firsts[order]].T),
        n_items=rows.n_columns,
        n_columns=n_columns,
        width=width,
        n_blocks=math.ceil(n_columns / width),
    )


def distinct_rows(rows: BinaryRows, counts: Floats, covariates: Floats) -> tuple[Integers, Floats]:
    """Merge rows with equal items and covariates. Return the first of each, and their counts."""
    as_bytes = np.ascontiguousarray(covariates).view(np.uint8)
    return _merge_equal_rows(np.hstack([rows.bits, as_bytes]), counts)


def _cheapest_width(n_patterns: int, n_columns: int, density: float) -> int:
    """Wide blocks mean fewer look-ups, but larger tables to fill before each product."""

    def cost(width: int) -> float:
        look_ups = n_patterns * (1 - (1 - density) ** width)
        return math.ceil(n_columns / width) * (look_ups + (1 << width))

    widths = range(1, _WIDEST_BLOCK + 1)
    return min((w for w in widths if math.ceil(n_columns / w) << w <= _MOST_CODES), key=cost)


@compiled
def _merge_equal_rows(bits: Array, row_counts: Floats) -> tuple[Integers, Floats]:
    """Return the first row of each pattern, and the pattern's count, by open addressing."""
    slots = np.full(2 * len(bits) + 1, -1)
    firsts, counts, n_patterns = np.empty(len(bits), np.int64), np.zeros(len(bits)), 0
    for row in range(len(bits)):
        digest = 0
        for at in range(bits.shape[1]):
            digest = (digest + bits[row, at] + 1) * 1_000_003 & 0xFF_FFFF_FFFF
        slot = digest % len(slots)
        while slots[slot] >= 0 and not _rows_equal(bits, row, firsts[slots[slot]]):
            slot = (slot + 1) % len(slots)
        if slots[slot] < 0:
            slots[slot], firsts[n_patterns] = n_patterns, row
            n_patterns += 1
        counts[slots[slot]] += row_counts[row]
    return firsts[:n_patterns], counts[:n_patterns]


@inner
def _rows_equal(bits: Array, a: int, b: int) -> bool:
    same = 0
    while same < bits.shape[1] and bits[a, same] == bits[b, same]:
        same += 1
    return bool(same == bits.shape[1])


@inner
def _value(bits: Array, row: int, column: int, n_columns: int) -> int:
    return 1 if column == n_columns - 1 else int(bits[row, column >> 3] >> (column & 7) & 1)


@inner
def _write_codes(bits: Array, row: int, n_columns: int, width: int, out: Integers) -> int:
    """Return how many there are."""
    block = n_codes = 0
    while block * width < n_columns:
        found = 0
        for bit in range(min(width, n_columns - block * width)):
            found |= _value(bits, row, block * width + bit, n_columns) << bit
        out[n_codes] = (block << width | found) * (found > 0)
        n_codes += found > 0
        block += 1
    return n_codes


@compiled
def _encode(bits: Array, n_ones: Integers, n_columns: int, width: int) -> tuple[Integers, Integers]:
    # Indices are unsigned, which spares the hot loops Numba's check for negative ones.
    n_blocks, n_codes = (n_columns + width - 1) // width, 0
    code_start = np.zeros(len(bits) + 1, np.uint64)
    codes = np.empty(min(n_ones.sum() + QUAD * n_columns, len(bits) * n_blocks), np.uint16)
    quad = np.empty((QUAD, n_blocks), np.uint16)
    for first in range(0, len(bits), QUAD):
        quad[:], length = 0, 0
        for at in range(QUAD):
            length = max(length, _write_codes(bits, first + at, n_columns, width, quad[at]))
        for at in range(QUAD):
            for slot in range(length):
                codes[n_codes + slot] = quad[at, slot]
            n_codes += length
            code_start[first + at + 1] = n_codes
    return code_start, codes[:n_codes]


@compiled
def _list_rarer_values(
    bits: Array, n_ones: int, n_columns: int
) -> tuple[Flags, Integers, Integers]:
    is_mostly_one, rare_start = np.zeros(n_columns, np.bool_), np.zeros(n_columns + 1, np.int64)
    rare, n_listed = np.empty(n_ones + 1, np.uint32), 0
    for column in range(n_columns):
        total = 0
        for row in range(len(bits)):
            total += _value(bits, row, column, n_columns)
        is_mostly_one[column] = 2 * total > len(bits)
        for row in range(len(bits)):
            rare[n_listed] = row
            n_listed += _value(bits, row, column, n_columns) != is_mostly_one[column]
        rare_start[column + 1] = n_listed
    return is_mostly_one, rare_start, rare[:n_listed]


@inner
def multiply_codes(codes: Integers, starts: Integers, table: Floats, out: Floats) -> None:
    """Set each pattern's entry to the product of its codes' entries."""
    for quad in range(len(out) // QUAD):
        i = quad * QUAD
        length, a, b, c, d = starts[i + 1] - starts[i], 1.0, 1.0, 1.0, 1.0
        for at in range(starts[i], starts[i + 1]):
            a *= table[codes[at]]
            b *= table[codes[at + length]]
            c *= table[codes[at + length + length]]
            d *= table[codes[at + length + length + length]]
        out[i], out[i + 1], out[i + 2], out[i + 3] = a, b, c, d


@inner
def add_to_codes(codes: Integers, starts: Integers, weights: Floats, table: Floats) -> None:
    """Add each pattern's weight to its codes' entries."""
    for quad in range(len(weights) // QUAD):
        i = quad * QUAD
        length = starts[i + 1] - starts[i]
        a, b, c, d = weights[i], weights[i + 1], weights[i + 2], weights[i + 3]
        for at in range(starts[i], starts[i + 1]):
            table[codes[at]] += a
            table[codes[at + length]] += b
            table[codes[at + length + length]] += c
            table[codes[at + length + length + length]] += d


@inlined
def column_totals(patterns: Patterns, weights: Floats, table: Floats, out: Floats) -> None:
    """Set out[k] to the weight of the patterns in which column k is 1."""
    table[:] = 0.0
    add_to_codes(patterns.codes, patterns.code_start, weights, table)
    fold_into_columns(table, patterns.width, out)
    for at in range(len(patterns.covariates)):
        out[patterns.n_items + at] = dot(patterns.covariates[at], weights)


@inner
def cross_products(
    patterns: Patterns, column: int, weights: Floats, totals: Floats, table: Floats, out: Floats
) -> None:
    """Set out[k] to the weight of the patterns in which both `column` and k are 1.

    A column that is mostly 1 takes its zeros from the `column_totals` instead, which is less work.
    """
    codes, code_start = patterns.codes, patterns.code_start
    table[:] = 0.0
    if patterns.n_items <= column < len(out) - 1:
        _products_of_covariate(patterns, column - patterns.n_items, weights, table, out)
        return
    rare = patterns.rare[patterns.rare_start[column] : patterns.rare_start[column + 1]]
    for i in rare:
        weight = weights[i]
        for at in range(code_start[i], code_start[i + 1]):
            table[codes[at]] += weight
    fold_into_columns(table, patterns.width, out)
    for at in range(len(patterns.covariates)):
        for i in rare:
            out[patterns.n_items + at] += weights[i] * patterns.covariates[at, i]
    if patterns.is_mostly_one[column]:
        for k in range(len(out)):
            out[k] = totals[k] - out[k]


@inner
def _products_of_covariate(
    patterns: Patterns, covariate: int, weights: Floats, table: Floats, out: Floats
) -> None:
    values = patterns.covariates[covariate]
    for i in range(len(weights)):
        for at in range(patterns.code_start[i], patterns.code_start[i + 1]):
            table[patterns.codes[at]] += weights[i] * values[i]
    fold_into_columns(table, patterns.width, out)
    for at in range(len(patterns.covariates)):
        for i in range(len(weights)):
            out[patterns.n_items + at] += weights[i] * values[i] * patterns.covariates[at, i]


@inner_sums
def fold_into_columns(table: Floats, width: int, out: Floats) -> None:
    """Turn a total per code into a total per column. The table is used up."""
    for block in range(len(table) >> width):
        first = np.uint64(block << width)
        for bit in range(width - 1, -1, -1):
            half = np.uint64(1 << bit)
            total = 0.0
            for low in range(first, first + half):
                total += table[low + half]
                table[low] += table[low + half]
            if block * width + bit < len(out):
                out[block * width + bit] = total


@inner
def spread_over_codes(log_factors: Floats, power: float, width: int, table: Floats) -> None:
    """Set each code's entry to the product of exp(power * log_factors[k]) over its columns."""
    for block in range(len(table) >> width):
        first = np.uint64(block << width)
        table[first] = 1.0
        for bit in range(min(width, len(log_factors) - block * width)):
            half = np.uint64(1 << bit)
            log_factor = log_factors[block * width + bit]
            factor = math.exp(power * log_factor) if log_factor else 1.0
            for low in range(first, first + half):
                table[low + half] = table[low] * factor
