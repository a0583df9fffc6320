"""Rows of ratings and numbers."""

from dataclasses import dataclass

import numpy as np

from spinet.core.arrays import Flags, Floats, Integers


@dataclass(frozen=True, eq=False)
class NumberRows:
    values: Floats  # (n, p), with NaN for a missing answer

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.values), self.values.shape[1]

    def __len__(self) -> int:
        return len(self.values)

    def __add__(self, below: "NumberRows") -> "NumberRows":
        return NumberRows(np.concatenate([self.values, below.values]))

    def take(self, rows: Integers | Flags) -> "NumberRows":
        return NumberRows(self.values[rows])

    def with_columns(self, order: list[int]) -> "NumberRows":
        return NumberRows(self.values[:, order])

    def lack_variance(self) -> Flags:
        varies: Flags = np.fmin.reduce(self.values) < np.fmax.reduce(self.values)
        return ~varies
