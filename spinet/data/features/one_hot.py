"""A column of categories."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, Self
from zlib import crc32

import numpy as np
from scipy import sparse

from spinet.data.features.kind import READABLE_ROWS, Remark, remarks_on_gaps
from spinet.data.table import Column, Value
from spinet.data.table.answers import Lookup, polarity
from spinet.data.table.values import as_number, as_text, fold, sort_key


@dataclass(frozen=True, eq=False)
class OneHot:
    """A feature per level. A missing or unknown value has none of them.

    A level that most rows have gets no feature, which keeps sparse data sparse. A rare level is
    known only by a checksum of 16 bits, which countless other values share.
    """

    name: str
    levels: list[Value]
    has_default: bool  # the last level is that commonest one
    rare: list[int] = field(default_factory=list)  # Their features come before those of `levels`.

    kind: ClassVar[str] = "category"
    takes_numbers: ClassVar[bool] = False

    @classmethod
    def suits(cls, column: Column) -> bool:
        return column.categories is not None

    @classmethod
    def fit(cls, column: Column) -> Self:
        counts = dict(zip(column.levels, column.counts, strict=True))
        # A yes or a no names nobody, and must be listed to be found in another spelling.
        common = {v for v, n in counts.items() if n >= READABLE_ROWS or polarity(v) is not None}
        rare = {_checksum(level) for level in counts.keys() - common}
        levels = sorted(common, key=lambda level: (counts[level], sort_key(level)))
        has_default = bool(levels) and 2 * counts[levels[-1]] >= column.counts.sum()
        return cls(column.name, levels, bool(has_default), sorted(rare))

    def encode(self, column: Column) -> sparse.csc_array:
        width = len(self.rare) + len(self.levels) - self.has_default
        found = [self._position(level) for level in column.levels]
        slots = column.recode([0 if at is None or at == width else at + 1 for at in found], 0)
        entries = (np.ones(len(slots.rows)), (slots.rows, slots.cells.astype(np.int32) - 1))
        return sparse.csc_array(entries, shape=(column.n_rows, width))

    def remarks(self, column: Column, *, training: bool) -> list[Remark]:
        remarks = remarks_on_gaps(column)
        wording = "These were not in training, and count as missing: {}."
        for level in column.levels:
            if self._position(level) is None:
                remarks.append(Remark("unknown-categories", wording, (self.name, level), "warning"))
        if training:
            remarks.append(Remark("one-hot", "These features were one-hot encoded: {}.", self.name))
        return remarks

    def _position(self, level: Value) -> int | None:
        if (at := self._lookup(level)) is not None:
            return len(self.rare) + at
        return self._rare_positions.get(_checksum(level))

    @cached_property
    def _rare_positions(self) -> dict[int, int]:
        return {checksum: at for at, checksum in enumerate(self.rare)}

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self.levels)


def _checksum(level: Value) -> int:
    number = as_number(level)
    text = fold(as_text(level if number is None else number))
    return crc32(text.encode(errors="replace")) % (1 << 16)
