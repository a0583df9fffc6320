"""Rows of 0 and 1, at a bit per value: small enough to store and to send."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from spinet.core.arrays import Array, Flags, Floats, Integers, blocks

_BLOCK_CELLS = 1 << 20


@dataclass(frozen=True, eq=False)
class BinaryRows:
    bits: Array  # (n, ceil(p / 8)) bytes. Column k is bit k % 8 of byte k // 8.
    n_columns: int

    @staticmethod
    def of(matrix: Array | sparse.csr_array) -> "BinaryRows":
        """Any value but 1 counts as 0."""
        n_rows, n_columns = matrix.shape
        bits = np.empty((n_rows, (n_columns + 7) // 8), np.uint8)
        for rows in blocks(n_rows, n_columns, _BLOCK_CELLS):
            block = matrix[rows] if isinstance(matrix, np.ndarray) else matrix[rows].toarray()
            bits[rows] = np.packbits(block == 1, axis=1, bitorder="little")
        return BinaryRows(bits, n_columns)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.bits), self.n_columns

    def __len__(self) -> int:
        return len(self.bits)

    def __add__(self, below: "BinaryRows") -> "BinaryRows":
        return BinaryRows(np.concatenate([self.bits, below.bits]), self.n_columns)

    def take(self, rows: Integers | Flags) -> "BinaryRows":
        return BinaryRows(self.bits[rows], self.n_columns)

    def with_columns(self, order: list[int]) -> "BinaryRows":
        parts = [BinaryRows.of(block[:, order]).bits for block in self.blocks()]
        return BinaryRows(np.concatenate(parts), len(order))

    def sums(self) -> Integers:
        sums: Integers = np.bitwise_count(self.bits).sum(axis=1, dtype=np.int64)
        return sums

    def totals(self) -> Integers:
        totals: Integers = np.sum([block.sum(axis=0, dtype=int) for block in self.blocks()], axis=0)
        return totals

    def lack_variance(self) -> Flags:
        """Flag the columns with fewer than two of one value, which is too few for a regression."""
        totals = self.totals()
        return np.minimum(totals, len(self) - totals) < 2

    def co_occurrences(self) -> Floats:
        """(p, p): in how many rows both columns are 1."""
        counts = np.zeros((self.n_columns, self.n_columns))
        for block in self.blocks():
            values = block.astype(np.float32)  # which is exact for a block's counts
            counts += values.T @ values
        return counts

    def values(self) -> Array:
        return np.unpackbits(self.bits, axis=1, count=self.n_columns, bitorder="little")

    def blocks(self) -> Iterator[Array]:
        """The values themselves, some rows at a time."""
        for rows in blocks(len(self), self.n_columns, _BLOCK_CELLS):
            yield np.unpackbits(self.bits[rows], axis=1, count=self.n_columns, bitorder="little")


@dataclass(frozen=True, eq=False)
class GappedRows:
    """Rows in which some values are missing. `ones` has a 0 there."""

    ones: BinaryRows
    gaps: BinaryRows

    @property
    def shape(self) -> tuple[int, int]:
        return self.ones.shape

    def __len__(self) -> int:
        return len(self.ones)

    def __add__(self, below: "GappedRows") -> "GappedRows":
        return GappedRows(self.ones + below.ones, self.gaps + below.gaps)

    def take(self, rows: Integers | Flags) -> "GappedRows":
        return GappedRows(self.ones.take(rows), self.gaps.take(rows))

    def with_columns(self, order: list[int]) -> "GappedRows":
        return GappedRows(self.ones.with_columns(order), self.gaps.with_columns(order))

    def lack_variance(self) -> Flags:
        totals = self.ones.totals()
        lacks: Flags = np.minimum(totals, len(self) - self.gaps.totals() - totals) < 2
        return lacks

    def pair_tables(self) -> Floats:
        """(2, 2, p, p): in how many rows column j has the first value, and column k the second."""
        tables = np.zeros((2, 2, self.shape[1], self.shape[1]))
        for ones, gaps in zip(self.ones.blocks(), self.gaps.blocks(), strict=True):
            by_value = np.array([1 - ones - gaps, ones], np.float32)
            tables += by_value.transpose(0, 2, 1)[:, None] @ by_value
        return tables


IsingRows = BinaryRows | GappedRows
