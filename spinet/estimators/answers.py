"""Answers such as yes and no, or 1 and 2, coded for new rows as they were for the training rows."""

import math
from dataclasses import dataclass

import numpy as np

from spinet.core.arrays import Floats
from spinet.core.errors import InvalidInputError, listing, quoted
from spinet.data.table import Column, Value
from spinet.data.table.answers import polarity
from spinet.data.table.lookup import Lookup


@dataclass(frozen=True)
class AnswerCoding:
    levels: list[Value]
    numbers: list[float]  # by level
    blank: float = math.nan

    @staticmethod
    def between(given: Column, coded: Column) -> "AnswerCoding":
        numbers = np.full(given.n_levels + 1, np.nan)
        numbers[given.positions()] = coded.dense()
        return AnswerCoding(given.levels, numbers[:-1].tolist(), float(numbers[-1]))

    def apply(self, column: Column) -> Floats:
        lookup, numbers = Lookup(self.levels), list[float]()
        is_usual = list(map(polarity, self.levels)) == self.numbers
        for level in column.levels:
            at, meaning = lookup(level), polarity(level)
            if at is not None:
                numbers.append(self.numbers[at])
            elif meaning is not None and is_usual:  # training had only one of yes and no
                numbers.append(meaning)
            else:
                raise InvalidInputError(
                    f"Column {quoted(column.name)} holds {listing(column.levels)}, but in training "
                    f"it held {listing(self.levels)}. Use the same answers."
                )
        return column.recode(numbers, self.blank).dense()


ZERO_AND_ONE = AnswerCoding([0.0, 1.0], [0.0, 1.0])
