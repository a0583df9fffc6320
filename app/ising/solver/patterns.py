"""A binary matrix in the form that the solver reads fastest.

Equal rows are merged into one pattern with a count. Columns are grouped into blocks of a few
bits, and a pattern lists one code for each block that holds a 1. A product with the matrix then
costs one table look-up per code: dense data needs a fraction of its cells, and sparse data no
more than its non-zeros. A column of ones, for the intercept, comes last.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse

from app.arrays import Floats, Integers
from app.compiled import compiled, inner, inner_sums

_WIDEST_BLOCK = 9


class Patterns(NamedTuple):
    counts: Floats  # how many rows each pattern stands for
    sums: Integers  # each pattern's number of ones, without the intercept
    code_start: Integers  # pattern i owns codes[code_start[i]:code_start[i + 1]]
    codes: Integers  # block << width | the block's bits
    holder_start: Integers  # column k is 1 in holders[holder_start[k]:holder_start[k + 1]]
    holders: Integers
    n_columns: int  # with the intercept
    width: int
    n_blocks: int


def pack(matrix: sparse.csr_array) -> Patterns:
    """Pack an (n, p) matrix that has sorted indices and stores its ones only."""
    starts, columns = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False)
    rows, counts = _merge_equal_rows(starts, columns)
    sums = starts[rows + 1] - starts[rows]
    n_columns = matrix.shape[1] + 1
    width = _cheapest_width(len(rows), n_columns, density=(sums.mean() + 1) / n_columns)
    layout = _encode(starts, columns, rows, n_columns, width)
    return Patterns(counts, sums, *layout, n_columns, width, math.ceil(n_columns / width))


def _cheapest_width(n_patterns: int, n_columns: int, density: float) -> int:
    """Wide blocks mean fewer look-ups, but larger tables to fill before each product."""

    def cost(width: int) -> float:
        look_ups = n_patterns * (1 - (1 - density) ** width)
        return math.ceil(n_columns / width) * (look_ups + (1 << width))

    return min(range(1, _WIDEST_BLOCK + 1), key=cost)


@compiled
def column_totals(patterns: Patterns) -> Floats:
    """Count each column's ones."""
    totals, table = np.empty(patterns.n_columns), np.empty(patterns.n_blocks << patterns.width)
    cross_products(patterns, patterns.n_columns - 1, patterns.counts, table, totals)
    return totals[:-1]


@compiled
def _merge_equal_rows(starts: Integers, columns: Integers) -> tuple[Integers, Floats]:
    """Return the first row of each pattern, and the pattern's count, by open addressing."""
    n_rows = len(starts) - 1
    slots = np.full(2 * n_rows + 1, -1)
    firsts = np.empty(n_rows, np.int64)
    counts = np.zeros(n_rows)
    n_patterns = 0
    for row in range(n_rows):
        digest = 0
        for at in range(starts[row], starts[row + 1]):
            digest = (digest * 1_000_003 + columns[at] + 1) & 0xFF_FFFF_FFFF
        slot = (digest * 1_000_003 >> 8) % len(slots)
        while slots[slot] >= 0 and not _rows_equal(starts, columns, row, firsts[slots[slot]]):
            slot = (slot + 1) % len(slots)
        if slots[slot] < 0:
            slots[slot] = n_patterns
            firsts[n_patterns] = row
            n_patterns += 1
        counts[slots[slot]] += 1
    return firsts[:n_patterns], counts[:n_patterns]


@inner
def _rows_equal(starts: Integers, columns: Integers, a: int, b: int) -> bool:
    length = starts[a + 1] - starts[a]
    if length != starts[b + 1] - starts[b]:
        return False
    same = 0
    while same < length and columns[starts[a] + same] == columns[starts[b] + same]:
        same += 1
    return bool(same == length)


@compiled
def _encode(
    starts: Integers, columns: Integers, rows: Integers, n_columns: int, width: int
) -> tuple[Integers, Integers, Integers, Integers]:
    # Indices are unsigned, which spares the hot loops Numba's check for negative ones.
    holder_start = np.zeros(n_columns + 1, np.int64)
    for row in rows:
        for at in range(starts[row], starts[row + 1]):
            holder_start[columns[at] + 1] += 1
    holder_start[n_columns] = len(rows)
    block_of = np.empty(n_columns, np.int64)
    for column in range(n_columns):
        holder_start[column + 1] += holder_start[column]
        block_of[column] = column // width

    holders = np.empty(holder_start[-1], np.uint32)
    next_holder = holder_start.copy()
    code_start = np.zeros(len(rows) + 1, np.uint64)
    codes = np.empty(min(len(holders), len(rows) * (block_of[-1] + 1)), np.uint32)
    last = -1
    for pattern, row in enumerate(rows):
        block, code = -1, 0
        for at in range(starts[row], starts[row + 1] + 1):
            column = columns[at] if at < starts[row + 1] else n_columns - 1
            is_new_block = block_of[column] != block
            last += is_new_block
            block = block_of[column]
            code = (block << width if is_new_block else code) | 1 << (column - block * width)
            codes[last] = code
            holders[next_holder[column]] = pattern
            next_holder[column] += 1
        code_start[pattern + 1] = last + 1
    return code_start, codes[: last + 1], holder_start, holders


@inner
def cross_products(
    patterns: Patterns, column: int, weights: Floats, table: Floats, out: Floats
) -> None:
    """Set out[k] to the weight of the patterns in which both `column` and k are 1."""
    codes, code_start = patterns.codes, patterns.code_start
    table[:] = 0.0
    for i in patterns.holders[patterns.holder_start[column] : patterns.holder_start[column + 1]]:
        weight = weights[i]
        for at in range(code_start[i], code_start[i + 1]):
            table[codes[at]] += weight
    fold_into_columns(table, patterns.width, out)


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
def spread_over_codes(log_factors: Floats, width: int, table: Floats) -> None:
    """Set each code's entry to the product of exp(log_factors[k]) over its columns."""
    for block in range(len(table) >> width):
        first = np.uint64(block << width)
        table[first] = 1.0
        for bit in range(min(width, len(log_factors) - block * width)):
            half = np.uint64(1 << bit)
            log_factor = log_factors[block * width + bit]
            factor = math.exp(log_factor) if log_factor else 1.0
            for low in range(first, first + half):
                table[low + half] = table[low] * factor
