"""The user's own rules for turning a column into 0 and 1."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from spinet.core.errors import InvalidInputError, listing, pointer_to, quoted
from spinet.core.notices import Notice
from spinet.data.prepare.binary import coding_notices, describe_coding, is_codable
from spinet.data.table import Column, Table
from spinet.data.table.values import Lookup, as_value, fold

EVERY_COLUMN = "*"

Given = bool | float | str | None


class Recode(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    at_least: float | None = Field(None, description="Numbers from this one up become 1.")
    ones: list[Given] | None = Field(None, min_length=1, description="Values that become 1.")
    zeros: list[Given] | None = Field(
        None,
        description="Values that become 0; all others are then missing. null stands for a blank.",
    )

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        if (self.at_least is None) == (self.ones is None) or (self.zeros and not self.ones):
            raise ValueError("give either at_least, or ones with optional zeros")
        if both := [value for value in self.ones or [] if value in (self.zeros or [])]:
            raise ValueError(f"{listing(both)} cannot be in both ones and zeros")
        return self


def find_levels(column: Column, given: Sequence[Given]) -> set[int]:
    """The positions of the levels that the given values, or value labels, stand for."""
    lookup = Lookup(column.levels)
    codes = {fold(label): code for code, label in column.value_labels.items()}
    values = [as_value(value) for value in given if value is not None]
    found = (lookup(codes.get(fold(v), v) if isinstance(v, str) else v) for v in values)
    return {at for at in found if at is not None}


def apply_recodes(
    table: Table, columns: Sequence[Column], rules: Mapping[str, Recode]
) -> tuple[dict[str, Column], list[Notice]]:
    """Recode those of `columns` that a rule covers."""
    named = [name for name in rules if name != EVERY_COLUMN]
    keys = {c.name: key for c, key in zip(table.select(named, "/recode"), named, strict=True)}
    recoded, names_by_coding = {}, defaultdict(list)
    hits: dict[str, tuple[bool, Column]] = {}
    for column in columns:
        key = keys.get(column.name, EVERY_COLUMN)
        if key not in rules or (key == EVERY_COLUMN and _is_beside_the_rule(column, rules[key])):
            continue
        numbers, blank = _numbers(column, rules[key], pointer_to("recode", key))
        recoded[column.name] = column.recode(numbers, blank)
        coding = describe_coding(column, numbers)
        if column.n_missing and not math.isnan(blank):
            coding += f"; a blank became {blank:g}"
        names_by_coding[coding].append(column.name)
        if not hits.get(key, (False,))[0]:
            hits[key] = rules[key].ones is None or 1 in [*numbers, blank], column
    for key, (was_hit, column) in hits.items():
        if not was_hit:
            raise InvalidInputError(
                f"None of {listing(rules[key].ones or [])} occurs. Column {quoted(column.name)} "
                f"holds {listing(column.levels)}.",
                pointer_to("recode", key, "ones"),
            )
    return recoded, coding_notices(names_by_coding)


def _is_beside_the_rule(column: Column, rule: Recode) -> bool:
    """A rule for every column spares a binary one that is written in other terms."""
    given = [as_value(v) for v in [*(rule.ones or [0]), *(rule.zeros or [])] if v is not None]
    has_words = any(isinstance(level, str) for level in column.levels)
    in_other_terms = all(isinstance(value, str) != has_words for value in given)
    return in_other_terms and is_codable(column) and not column.value_labels


def _numbers(column: Column, rule: Recode, pointer: str) -> tuple[list[float], float]:
    """What each level becomes, and what a blank becomes."""
    if rule.at_least is not None:
        if words := [level for level in column.levels if isinstance(level, str)]:
            raise InvalidInputError(
                f"at_least needs numbers, but column {quoted(column.name)} holds {listing(words)}. "
                'Use {"ones": [...]}, exclude the column, or upload with `missing_values`.',
                pointer,
            )
        return [float(float(level) >= rule.at_least) for level in column.levels], math.nan

    ones, zeros = rule.ones or [], rule.zeros or []
    numbers = [math.nan if any(value is not None for value in zeros) else 0.0] * column.n_levels
    for number, given in ((0.0, zeros), (1.0, ones)):
        for at in find_levels(column, given):
            numbers[at] = number
    return numbers, 1.0 if None in ones else 0.0 if None in zeros else math.nan
