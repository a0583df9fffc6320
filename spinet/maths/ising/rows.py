"""Rows of 0 and 1, at a bit per value: small enough to store and to send."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from spinet.core.arrays import Array, Flags, Floats, Integers, blocks

_BLOCK_CELLS = 1 << 20
_BITS = np.arange(256)[:, None] >> np.arange(8) & 1  # of each byte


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

    def __add__(self, below: "IsingRows") -> "IsingRows":
        if isinstance(below, GappedRows):
            return GappedRows(self, self.gaps) + below
        return self._above(below)

    def _above(self, below: "BinaryRows") -> "BinaryRows":
        return BinaryRows(np.concatenate([self.bits, below.bits]), self.n_columns)

    @property
    def ones(self) -> "BinaryRows":
        return self

    @property
    def gaps(self) -> "BinaryRows":
        return BinaryRows(np.zeros_like(self.bits), self.n_columns)

    def take(self, rows: Integers | Flags | slice) -> "BinaryRows":
        return BinaryRows(self.bits[rows], self.n_columns)

    def with_columns(self, order: list[int]) -> "BinaryRows":
        parts = [BinaryRows.of(block[:, order]).bits for block in self.blocks()]
        return BinaryRows(np.concatenate(parts), len(order))

    def sums(self) -> Integers:
        sums: Integers = np.bitwise_count(self.bits).sum(axis=1, dtype=np.int64)
        return sums

    def totals(self, counts: Floats | None = None) -> Floats:
        """Count each column's ones. `counts` says how many rows each stands for."""
        by_byte = [np.bincount(byte, counts, minlength=256) for byte in self.bits.T]
        totals: Floats = (np.array(by_byte)[:, :, None] * _BITS).sum(axis=1)
        return totals.ravel()[: self.n_columns]

    def lack_variance(self) -> Flags:
        """Flag the columns with fewer than two of one value, which is too few for a regression."""
        totals = self.totals()
        return np.minimum(totals, len(self) - totals) < 2

    def co_occurrences(self, counts: Floats) -> Floats:
        """(p, p): in how many rows both columns are 1."""
        together = np.zeros((self.n_columns, self.n_columns))
        for rows in blocks(len(self), self.n_columns, _BLOCK_CELLS):
            values = self.take(rows).values().astype(float)
            together += values.T * counts[rows] @ values
        return together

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

    def __add__(self, below: "IsingRows") -> "GappedRows":
        return GappedRows(self.ones._above(below.ones), self.gaps._above(below.gaps))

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
        p = self.shape[1]
        tables = np.zeros((2 * p, 2 * p))
        for ones, gaps in zip(self.ones.blocks(), self.gaps.blocks(), strict=True):
            by_value = np.hstack([1 - ones - gaps, ones]).astype(np.float32)
            tables += by_value.T @ by_value
        return tables.reshape(2, p, 2, p).swapaxes(1, 2)


IsingRows = BinaryRows | GappedRows
