"""A column of categories."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from scipy import sparse

from spinet.data.features.kind import Remark, remarks_on_gaps
from spinet.data.table import Column, Value
from spinet.data.table.answers import Lookup
from spinet.data.table.values import sort_key


@dataclass(frozen=True, eq=False)
class OneHot:
    """A feature per level. A missing or unknown value has none of them.

    A level that most rows have gets no feature, which keeps sparse data sparse.
    """

    name: str
    levels: list[Value]
    has_default: bool  # the last level is that commonest one

    kind: ClassVar[str] = "category"
    takes_numbers: ClassVar[bool] = False

    @classmethod
    def suits(cls, column: Column) -> bool:
        return column.categories is not None

    @classmethod
    def fit(cls, column: Column) -> Self:
        counts = dict(zip(column.levels, column.counts, strict=True))
        levels = sorted(counts, key=lambda level: (counts[level], sort_key(level)))
        has_default = bool(levels) and 2 * counts[levels[-1]] >= column.counts.sum()
        return cls(column.name, levels, bool(has_default))

    def encode(self, column: Column) -> sparse.csc_array:
        width = len(self.levels) - self.has_default
        found = [self._lookup(level) for level in column.levels]
        slots = column.recode([0 if at is None or at == width else at + 1 for at in found], 0)
        entries = (np.ones(len(slots.rows)), (slots.rows, slots.cells.astype(np.int32) - 1))
        return sparse.csc_array(entries, shape=(column.n_rows, width))

    def remarks(self, column: Column, *, training: bool) -> list[Remark]:
        remarks = remarks_on_gaps(column)
        wording = "These were not in training, and count as missing: {}."
        for level in column.levels:
            if self._lookup(level) is None:
                remarks.append(Remark("unknown-categories", wording, (self.name, level), "warning"))
        if training:
            remarks.append(Remark("one-hot", "These features were one-hot encoded: {}.", self.name))
        return remarks

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self.levels)
