"""What a file said in the cells that were read as something else, such as "272.0" or "1,10"."""

from dataclasses import dataclass

import numpy as np

from spinet.core.arrays import Flags, Integers

MOST_SPELLINGS = 2_000  # a column with more holds measurements, and no tags or classes


@dataclass(frozen=True, eq=False)
class Spellings:
    rows: Integers
    positions: Integers  # in `texts`, for each of those rows
    texts: list[str]

    @staticmethod
    def of(texts: dict[int, str], codes: Integers) -> "Spellings | None":
        """`codes` has a number for each row, and `texts` the spelling for some of the numbers."""
        if not 0 < len(texts) <= MOST_SPELLINGS:
            return None
        place = np.full(codes.max() + 1, -1, np.int16)
        place[list(texts)] = np.arange(len(texts))
        rows = np.flatnonzero(place[codes] >= 0).astype(np.int32)
        return Spellings(rows, place[codes[rows]], list(texts.values()))

    def take(self, kept: Flags, new_rows: Integers) -> "Spellings":
        stays = kept[self.rows]
        return Spellings(new_rows[self.rows[stays]], self.positions[stays], self.texts)
