"""How a column's answers become numbers, and how the user is told of it."""

import json
import math
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from spinet.core.arrays import Floats, Integers
from spinet.core.errors import InvalidInputError, listing, quoted
from spinet.core.notices import Notice
from spinet.data.table import Column, Value
from spinet.data.table.answers import Lookup, polarity
from spinet.data.table.values import as_given
from spinet.maths.settings import Kind
from spinet.plan.schema import Answer

MOST_POINTS = 11  # of a rating scale

_MOST_LISTED_ANSWERS = 50
_FEWEST_SHARERS = 3  # An answer that fewer rows give is not quoted in what can be published.


class Coding(NamedTuple):
    numbers: list[float]  # by level
    blank: float = math.nan
    is_guess: bool = False


@dataclass(frozen=True)
class AnswerCoding:
    """The coding of a yes/no column without its rows, to code new rows in the same way."""

    levels: list[Value]
    coding: Coding
    codes: list[Value]  # those that meant missing

    def apply(self, column: Column) -> Floats:
        is_code = Lookup(self.codes)
        lookup, numbers = Lookup(self.levels), list[float]()
        is_usual = list(map(polarity, self.levels)) == self.coding.numbers
        for level in column.levels:
            at, meaning = lookup(level), polarity(level)
            if is_code(level) is not None:
                numbers.append(math.nan)
            elif at is not None:
                numbers.append(self.coding.numbers[at])
            elif meaning is not None and is_usual:  # Training had only one of yes and no.
                numbers.append(meaning)
            else:
                raise InvalidInputError(
                    f"Column {quoted(column.name)} holds {listing(column.levels)}, but in training "
                    f"it held {listing(self.levels)}. Use the same answers."
                )
        return column.recode(numbers, self.coding.blank).dense()


@dataclass(frozen=True, eq=False)
class CodedColumn:
    """A column as it was read, with the coding that turns it into numbers."""

    answers: Column
    coding: Coding | None = None  # Without one, its numbers count as they stand.
    rule: dict[str, Any] | None = None  # The user's rule in `recode`, if one covers it.
    as_read: Column | None = None  # With its codes for a missing answer, if `answers` lacks any.
    given_kind: Kind | None = None  # Without one, its values decide.

    def as_part_of(self, as_read: Column) -> "CodedColumn":
        return self if as_read is self.answers else replace(self, as_read=as_read)

    @property
    def codes(self) -> list[Value]:
        if not self.as_read:
            return []
        answers = set(self.answers.levels)
        return [level for level in self.as_read.levels if level not in answers]

    @property
    def name(self) -> str:
        return self.answers.name

    @cached_property
    def values(self) -> Column:
        if self.coding is None:
            return self.answers
        if not self.as_read:
            return self.answers.recode(self.coding.numbers, self.coding.blank)
        # A blank can mean no, but a code never does.
        numbers = dict(zip(self.answers.levels, self.coding.numbers, strict=True))
        by_level = [numbers.get(level, math.nan) for level in self.as_read.levels]
        return self.as_read.recode(by_level, self.coding.blank)

    @property
    def kind(self) -> Kind:
        if self.given_kind:
            return self.given_kind
        values = self.values
        if not values.has_more_levels_than(2):
            return "binary"
        has_few = not values.has_more_levels_than(MOST_POINTS)
        return "rating" if has_few and not np.any(values.cells % 1 > 0) else "number"

    def without_rows(self) -> AnswerCoding:
        levels = self.answers.levels
        return AnswerCoding(levels, self.coding or Coding(list(map(float, levels))), self.codes)

    def scores(self) -> list[tuple[Answer, float | None]]:
        """Pair each answer with its number. Of very many answers, only those at a cut are kept."""
        has_many = self.answers.has_more_levels_than(_MOST_LISTED_ANSWERS)
        if has_many and not (self.rule or {}).keys() & {"median", "at_least"}:
            return []
        levels, labels = self.answers.levels, self.answers.value_labels
        coding = self.without_rows().coding
        shown = [labels.get(v, v) for v in levels] if self.coding and not self.rule else levels
        pairs: list[tuple[Answer, float]] = list(zip(shown, coding.numbers, strict=True))
        pairs += [(None, coding.blank)] if (self.as_read or self.answers).n_missing else []
        scores = [(answer, None if math.isnan(number) else number) for answer, number in pairs]
        return _at_the_cut(scores) if has_many else scores

    def shared_scores(self) -> list[tuple[Answer, float | None]]:
        """Give the `scores` that may be published, which are no single person's own."""
        if self.answers.has_more_levels_than(MOST_POINTS) and not self.answers.categories:
            return _at_the_cut(self.scores()) if self.rule else []
        private = _private_answers(self.answers) if self.rule or self.kind == "category" else set()
        return [pair for pair in self.scores() if pair[0] not in private]

    def discarded_rows(self) -> Integers:
        """The rows with an answer that the coding made missing."""
        return np.setdiff1d(self.values.gaps, self.answers.gaps, assume_unique=True)

    def details(self) -> dict[str, Any]:
        """The fields of its `ColumnPlan` that follow from the coding."""
        pairs = zip(self.answers.levels, self.coding.numbers, strict=True) if self.coding else []
        missing = [*self.codes, *(level for level, number in pairs if math.isnan(number))]
        return {
            "kind": self.kind,
            "coding": self.scores() or None,
            "missing_values": list(map(as_given, missing)),
        }


def _at_the_cut(scores: list[tuple[Answer, float | None]]) -> list[tuple[Answer, float | None]]:
    zeros, ones = ([pair for pair in scores if pair[1] == score] for score in (0, 1))
    return zeros[-1:] + ones[:1]


def _private_answers(column: Column) -> set[Value]:
    """Find the answers that could be one person's own: rare words, and all of a long list."""
    if column.is_ordered or column.n_levels <= 2:
        return set()
    has_many = column.n_levels > MOST_POINTS
    return {
        level
        for level, count in zip(column.levels, column.counts, strict=True)
        if count < _FEWEST_SHARERS and (has_many or isinstance(level, str))
    }


class CodingNotices:
    """Columns that were coded alike share a notice."""

    def __init__(self) -> None:
        self._known: dict[str, list[str]] = defaultdict(list)
        self._guessed: dict[str, dict[str, object]] = defaultdict(dict)
        self._blanks_guessed: list[str] = []

    def add(self, column: Column, coding: Coding) -> None:
        if coding.is_guess and column.n_levels == 2:
            reverse = {"ones": [as_given(column.levels[coding.numbers.index(0)])]}
            self._guessed[_describe(column, coding)][column.name] = reverse
            return
        self._known[_describe(column, coding)].append(column.name)
        if coding.is_guess and column.n_levels == 1:
            self._blanks_guessed.append(column.name)

    def all(self) -> list[Notice]:
        notices = [
            Notice("recoded", f"In {listing(names, 30)}: {coding}.")
            for coding, names in self._known.items()
        ]
        for coding, rules in self._guessed.items():
            message = (
                f"In {listing(list(rules), 30)}: {coding}. That is a guess at which is yes. If it "
                f'is the other way round, use "recode": {as_json(rules)}.'
            )
            notices.append(
                Notice("recoded", message, "warning").with_values(coding=coding, reversed=rules)
            )
        if self._blanks_guessed:
            message = (
                f"{listing(self._blanks_guessed, 30)} never say no, so a blank was taken for no. "
                "If it means that the question was not asked, leave them out."
            )
            notices.append(Notice("blanks-as-no", message, "warning"))
        return notices


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _describe(column: Column, coding: Coding) -> str:
    def shown(level: Value) -> str:
        label = column.value_labels.get(level)
        return f"{quoted(level)} ({label})" if label else quoted(level)

    parts, pairs = [], list(zip(column.levels, coding.numbers, strict=True))
    private = _private_answers(column)
    ranks = sorted({number for number in coding.numbers if not math.isnan(number)}, reverse=True)
    for outcome in (*(f"{rank:g}" for rank in ranks), "nan"):
        if levels := [level for level, number in pairs if f"{number:g}" == outcome]:
            listed = [level for level in levels if level not in private][:8]
            rest = [] if len(listed) == len(levels) else ["..." if listed else "some answers"]
            some = ", ".join([*map(shown, listed), *rest])
            parts.append(f"{some} became {outcome.replace('nan', 'missing')}")
    if column.n_missing and not math.isnan(coding.blank):
        parts.append(f"a blank became {coding.blank:g}")
    return "; ".join(parts)
