"""Batteries: three or more columns on one answer scale."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from spinet.data.table import Column, Value
from spinet.data.table.answers import polarity
from spinet.data.table.values import as_number, sort_key
from spinet.plan.coding import MOST_POINTS
from spinet.plan.missing_codes import answer_counts, missing_codes
from spinet.plan.records import is_background
from spinet.plan.scales import in_known_order, shared_scales
from spinet.plan.yes_no import coding_of, has_only_yes, is_codable

Scale = frozenset[Value]

YES_NO: Scale = frozenset([0.0, 1.0])

_FEWEST_ITEMS = 3
_FEW = 0.02  # of an item's answers
_TAPER = 0.1  # With at most this share at its end, an item may well lack the next point.
_MOST_LEVELS = 3 * MOST_POINTS  # of a rating, with its codes and its slips


@dataclass(frozen=True)
class Battery:
    columns: list[Column]
    scale: Scale  # It is `YES_NO` for all spellings of those, and empty for sliders.

    @cached_property
    def common_answers(self) -> set[Value]:
        """Those that occur in most of its columns, however rarely."""
        uses = Counter(level for column in self.columns for level in column.levels)
        return {answer for answer, n in uses.items() if 2 * n > len(self.columns)}


@dataclass(frozen=True, eq=False)
class _Answers:
    """A column's answers, without its codes for a missing one."""

    column: Column
    position: int  # in the table
    counts: Counter[Value]

    @staticmethod
    def of(column: Column, position: int) -> "_Answers":
        counts = answer_counts(column)
        for code in missing_codes(column):
            del counts[code]
        return _Answers(column, position, counts)

    @cached_property
    def few(self) -> float:
        return _FEW * self.counts.total()

    @cached_property
    def stem(self) -> str | None:
        """Its name without its number, as "phq" for "PHQ_09"."""
        numbered = re.fullmatch(r"(\D*)\d+\w?", self.column.name)
        return numbered and numbered[1]

    @cached_property
    def scales(self) -> set[Scale]:
        """The scales that it could be on: that of all its answers, and that of its usual ones."""
        usual = [answer for answer, count in self.counts.items() if count > self.few]
        # A rare word is a slip, unless it is a known step of a rating.
        has_words = any(isinstance(answer, str) for answer in self.counts)
        every = usual if has_words and not in_known_order(self.counts) else list(self.counts)
        return set(filter(None, map(_scale_of, (every, usual))))

    def keeps_to(self, scale: Scale) -> bool:
        """Whether all but a few stray answers are on the scale."""
        return sum(n for answer, n in self.counts.items() if answer not in scale) <= self.few

    def tapers_towards(self, lacking: Scale) -> bool:
        numbers = [answer for answer in self.counts if isinstance(answer, float)]
        if len(numbers) < 2 or any(isinstance(answer, str) for answer in lacking):
            return False
        nearest = {min(numbers, key=lambda n: abs(n - float(point))) for point in lacking}
        return max(self.counts[number] for number in nearest) <= _TAPER * self.counts.total()


def _scale_of(answers: list[Value]) -> Scale | None:
    """Numbers are on the scale that has every point between their ends."""
    numbers = [answer for answer in answers if isinstance(answer, float)]
    if not numbers or len(numbers) < len(answers):
        return frozenset(answers) if len(answers) <= MOST_POINTS else None
    low, high = min(numbers), max(numbers)
    if high - low >= MOST_POINTS or not all(map(float.is_integer, numbers)):
        return None
    return frozenset(map(float, range(int(low), int(high) + 1)))


def find_batteries(columns: Sequence[Column]) -> list[Battery]:
    """Put each column into at most one battery. The scale with the most items is taken first."""
    has_few = [not column.has_more_levels_than(_MOST_LEVELS) for column in columns]
    left = [_Answers.of(column, at) for at, column in enumerate(columns) if has_few[at]]
    found = []
    scales = _possible_scales(left)
    while scales:
        members = {scale: _members(scale, left) for scale in scales}
        scales = [scale for scale in scales if len(members[scale]) >= _FEWEST_ITEMS]
        if scales:
            best = max(scales, key=lambda scale: len(members[scale]))
            found.append(Battery([item.column for item in members[best]], best))
            taken = set(members[best])
            left = [item for item in left if item not in taken]

    by_pair: dict[Scale, list[Column]] = {}
    pairs = Counter(scale for item in left for scale in item.scales if len(scale) == 2)
    for item in left:
        if scale := _pair_of(item, pairs):
            by_pair.setdefault(scale, []).append(item.column)
    found += [Battery(members, scale) for scale, members in by_pair.items()]
    placed = {column.name for battery in found for column in battery.columns}
    found.append(_sliders([column for column in columns if column.name not in placed]))
    return [battery for battery in found if len(battery.columns) >= _FEWEST_ITEMS]


def _possible_scales(items: Sequence[_Answers]) -> list[Scale]:
    """List the scales of over two points, with those that most columns have exactly first."""
    graded = [item for item in items if len(item.counts) > 2 and not is_codable(item.column)]
    uses = Counter(scale for item in graded for scale in item.scales if len(scale) > 2)
    in_words = [sorted(scale, key=sort_key) for scale in uses if str in map(type, scale)]
    joined = [frozenset(scale) for scale in shared_scales(in_words) if len(scale) <= MOST_POINTS]
    ranked = sorted(
        uses, key=lambda scale: (-uses[scale], len(scale), sorted(map(sort_key, scale)))
    )
    return list(dict.fromkeys([*ranked, *joined]))


def _members(scale: Scale, items: Sequence[_Answers]) -> list[_Answers]:
    within = [item for item in items if item.counts and item.keeps_to(scale)]
    lacks = {item: scale - item.counts.keys() for item in within}
    # A point that some item has only a few times is easily lacking in another.
    rare = {
        answer
        for item in within
        for answer, count in item.counts.items()
        if count <= max(item.few, 3) and len(item.counts) > 2
    }
    whole = [item for item in within if not lacks[item]]
    partial = [item for item in within if lacks[item] and not is_background(item.column)]
    likely = [item for item in partial if lacks[item] <= rare or item.tapers_towards(lacks[item])]
    members = {*whole, *likely}
    stems, places = {item.stem for item in members} - {None}, {item.position for item in members}
    by_company = [
        item
        for item in partial
        if item not in members
        and (item.stem in stems or (len(lacks[item]) == 1 and _is_beside(item, places)))
    ]
    members.update(by_company if len(by_company) <= len(members) else [])
    # Two values fit into any scale, so they join only one that mostly has more.
    graded = [item for item in within if item in members and len(item.counts.keys() & scale) > 2]
    if 2 * len(graded) <= len(members):
        return graded
    return [item for item in within if item in members]


def _is_beside(item: _Answers, places: set[int]) -> bool:
    return not places.isdisjoint([item.position - 1, item.position + 1])


def _pair_of(item: _Answers, pairs: Counter[Scale]) -> Scale | None:
    """Find the scale of a column with two answers. All whose meaning is known share one."""
    column, answers = item.column, item.counts.keys()
    if answers == YES_NO:
        return YES_NO
    if len(answers) == 1:
        holders = [pair for pair, n in pairs.most_common() if answers <= pair and n > 1]
        if not holders:
            is_known = polarity(next(iter(answers))) is not None
            return YES_NO if is_known or (has_only_yes(column) and column.n_missing) else None
        if all(isinstance(answer, float) for answer in holders[0]) and not column.value_labels:
            return holders[0]
        return YES_NO if None not in map(polarity, holders[0]) else holders[0]
    pair = next((s for s in item.scales if len(s) == 2 and item.keeps_to(s)), None)
    if pair is None and len(answers) == 2:
        pair = frozenset(answers)
    usual = column.without(set(column.levels) - (pair or answers))
    if usual.n_levels > 1 and is_codable(usual) and not coding_of(usual).is_guess:
        return YES_NO
    return pair


def _sliders(columns: Sequence[Column]) -> Battery:
    """Find the columns that run from 0 to 100, as visual analogue scales do."""
    spans = {}
    for column in columns:
        if column.has_more_levels_than(MOST_POINTS) and not column.categories:
            codes = missing_codes(column)
            numbers = [as_number(level) or 0 for level in column.levels if level not in codes]
            if numbers[0] >= 0 and numbers[-1] <= 100 and not is_background(column):
                spans[column] = numbers[-1] - numbers[0]
    is_battery = sum(span >= 90 for span in spans.values()) >= _FEWEST_ITEMS
    return Battery([c for c, span in spans.items() if is_battery and span >= 50], frozenset())
