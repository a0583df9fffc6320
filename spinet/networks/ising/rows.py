"""Complete rows of 0 and 1, at a bit per value: small enough to store, and to send with a task."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from spinet.core.arrays import Array, Flags, Integers, blocks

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
        """By column: it has fewer than two of one value, which is too few for a regression."""
        totals = self.totals()
        return np.minimum(totals, len(self) - totals) < 2

    def blocks(self) -> Iterator[Array]:
        """The values themselves, some rows at a time."""
        for rows in blocks(len(self), self.n_columns, _BLOCK_CELLS):
            yield np.unpackbits(self.bits[rows], axis=1, count=self.n_columns, bitorder="little")
