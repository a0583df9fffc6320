"""The user's own rules for turning a column into 0 and 1, or into a rating."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from spinet.core.errors import InvalidInputError, listing, pointer_to, quoted
from spinet.core.notices import Notice
from spinet.data.table import Column, Table
from spinet.data.table.answers import Lookup
from spinet.data.table.values import as_number, as_value
from spinet.plan.coding import CodedColumn, Coding, CodingNotices
from spinet.plan.missing_codes import missing_codes
from spinet.plan.yes_no import is_codable

EVERY_COLUMN = "*"

Given = bool | float | str | None


class Recode(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    at_least: float | None = Field(None, description="Numbers from this one up become 1.")
    median: Literal[True] | None = Field(None, description="Values above the median become 1.")
    ones: list[Given] | None = Field(None, min_length=1, description="Values that become 1.")
    zeros: list[Given] | None = Field(
        None,
        description="Values that become 0; all others are then missing. null stands for a blank.",
    )
    order: list[bool | float | str] | None = Field(
        None, min_length=2, description="A rating's values from low to high. Others are missing."
    )

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        rules = self.at_least, self.median, self.ones, self.order
        if sum(rule is not None for rule in rules) != 1 or (self.zeros and not self.ones):
            raise ValueError(
                "give either at_least, or median, or order, or ones with optional zeros"
            )
        if both := [value for value in self.ones or [] if value in (self.zeros or [])]:
            raise ValueError(f"{listing(both)} cannot be in both ones and zeros")
        return self

    @property
    def named_values(self) -> list[Given]:
        return [*(self.ones or []), *(self.zeros or []), *(self.order or [])]


def find_levels(column: Column, given: Sequence[Given]) -> set[int]:
    """The positions of the levels that the given values, or value labels, stand for."""
    lookup = Lookup(column.levels)
    codes, by_label = list(column.value_labels), Lookup(list(column.value_labels.values()))
    found = set()
    for value in (as_value(value) for value in given if value is not None):
        labelled = by_label(value) if isinstance(value, str) else None
        found.add(lookup(value if labelled is None else codes[labelled]))
    return {at for at in found if at is not None}


def levels_as_numbers(column: Column, needed_by: str, pointer: str) -> list[float]:
    numbers = [number for level in column.levels if (number := as_number(level)) is not None]
    if len(numbers) < column.n_levels:
        words = [level for level in column.levels if as_number(level) is None]
        raise InvalidInputError(
            f"{needed_by} needs numbers, but column {quoted(column.name)} holds {listing(words)}. "
            "List the values that you want, or read the data again with `missing_values`.",
            pointer,
        ).as_case("words-in-numbers", column=column.name, words=words[:30])
    return numbers


def _keys_of_rules(
    table: Table, columns: Sequence[Column], rules: Mapping[str, Recode]
) -> dict[str, str]:
    """Map each of `columns` that a rule covers to that rule's key."""
    named = [name for name in rules if name != EVERY_COLUMN]
    keys = {c.name: key for c, key in zip(table.select(named, "/recode"), named, strict=True)}
    general = rules.get(EVERY_COLUMN)
    return {
        column.name: keys.get(column.name, EVERY_COLUMN)
        for column in columns
        if column.name in keys or (general and not _is_beside_the_rule(column, general))
    }


def rules_by_column(
    table: Table, columns: Sequence[Column], rules: Mapping[str, Recode]
) -> dict[Column, Recode]:
    keys = _keys_of_rules(table, columns, rules)
    return {column: rules[keys[column.name]] for column in columns if column.name in keys}


def apply_recodes(
    table: Table, columns: Sequence[Column], rules: Mapping[str, Recode]
) -> tuple[dict[str, CodedColumn], list[Notice]]:
    """Recode those of `columns` that a rule covers."""
    keys = _keys_of_rules(table, columns, rules)
    recoded, notices, flattened, warnings = {}, CodingNotices(), [], []
    hits: dict[str, tuple[bool, Column]] = {}
    for column in (column for column in columns if column.name in keys):
        key = keys[column.name]
        rule = rules[key]
        coding = _coding(column, rule, pointer_to("recode", key))
        given = rule.model_dump(mode="json", exclude_none=True)
        recoded[column.name] = CodedColumn(column, coding, given)
        notices.add(column, coding)
        if column.n_levels > 1 and recoded[column.name].values.n_levels <= 1:
            flattened.append(column.name)
        if not hits.get(key, (False,))[0]:
            hits[key] = _fits(column, rule, coding), column
        warnings += _unordered_values(column, coding) if rule.order else []
    for key, (was_hit, column) in hits.items():
        if not was_hit:
            raise InvalidInputError(
                f"None of {listing(rules[key].ones or [])} occurs. Column {quoted(column.name)} "
                f"holds {listing(column.levels)}.",
                pointer_to("recode", key, "ones"),
            )
    message = (
        f"`recode` gives every row the same value in {listing(flattened, 30)}. Give those a rule "
        "of their own. If they are yes/no already, name only the other columns."
    )
    warnings += (
        [Notice("made-constant", message, "warning").with_values(columns=flattened)]
        if flattened
        else []
    )
    return recoded, notices.all() + warnings


def _fits(column: Column, rule: Recode, coding: Coding) -> bool:
    """A rule fits if one of its `ones` occurs, or if its `zeros` list every answer."""
    if rule.ones is None or 1 in [*coding.numbers, coding.blank]:
        return True
    zeros = {column.levels[at] for at in find_levels(column, rule.zeros or [])}
    return bool(zeros) and set(column.levels) <= zeros | set(missing_codes(column))


def _is_beside_the_rule(column: Column, rule: Recode) -> bool:
    """A rule for every column spares a binary one that is written in other terms."""
    if rule.median:
        return is_codable(column)
    if rule.order:
        n_found = len(find_levels(column, rule.order))
        return not n_found or (n_found < column.n_levels and is_codable(column))
    given = [as_value(v) for v in [*(rule.ones or [0]), *(rule.zeros or [])] if v is not None]
    has_words = any(as_number(level) is None for level in column.levels)
    in_other_terms = all((as_number(value) is None) != has_words for value in given)
    return in_other_terms and is_codable(column) and not column.value_labels


def _coding(column: Column, rule: Recode, pointer: str) -> Coding:
    if rule.at_least is not None:
        numbers = levels_as_numbers(column, "at_least", pointer)
        return Coding([float(number >= rule.at_least) for number in numbers])
    if rule.median:
        return _median_split(column, pointer)
    if rule.order:
        return _ranks(column, rule.order, f"{pointer}/order")

    ones, zeros = rule.ones or [], rule.zeros or []
    numbers = [math.nan if any(value is not None for value in zeros) else 0.0] * column.n_levels
    for number, given in ((0.0, zeros), (1.0, ones)):
        for at in find_levels(column, given):
            numbers[at] = number
    return Coding(numbers, 1.0 if None in ones else 0.0 if None in zeros else math.nan)


def _ranks(column: Column, order: Sequence[Given], pointer: str) -> Coding:
    numbers = [math.nan] * column.n_levels
    for rank, value in enumerate(order):
        for at in find_levels(column, [value]):
            if not math.isnan(numbers[at]):
                message = f"`order` lists {quoted(column.levels[at])} twice. List each value once."
                raise InvalidInputError(message, pointer).as_case(
                    "not-ordered", columns=[column.name], codes=[]
                )
            numbers[at] = rank
    if numbers and np.isnan(numbers).all():
        raise InvalidInputError(
            f"None of {listing(order)} occurs. Column {quoted(column.name)} holds "
            f"{listing(column.levels)}.",
            pointer,
        )
    return Coding(numbers)


def _unordered_values(column: Column, coding: Coding) -> list[Notice]:
    codes = missing_codes(column)
    pairs = zip(column.levels, coding.numbers, strict=True)
    lost = [level for level, number in pairs if math.isnan(number) and level not in codes]
    message = (
        f"{quoted(column.name)} holds {listing(lost)}, which `order` does not list, so those "
        "answers count as missing. If they are ratings, add them."
    )
    return (
        [
            Notice("values-not-ordered", message, "warning").with_values(
                column=column.name, lost=lost[:30]
            )
        ]
        if lost
        else []
    )


def _median_split(column: Column, pointer: str) -> Coding:
    """Above the median is 1. Where nothing is above it, the median itself is."""
    if column.n_levels <= 1:
        return Coding([0.0] * column.n_levels)
    ranks = np.arange(column.n_levels, dtype=float)
    if not column.is_ordered:
        ranks = np.array(levels_as_numbers(column, "A median split", pointer))
    median = np.median(np.repeat(ranks, column.counts))
    is_high = ranks > median if median < ranks.max() else ranks == median
    return Coding(is_high.astype(float).tolist())
