"""Tell the user what became 1, and warn where that may be wrong."""

import json
import math
from collections import defaultdict
from collections.abc import Collection

from spinet.core.errors import listing, quoted
from spinet.core.notices import Notice
from spinet.data.prepare.yes_no import Coding
from spinet.data.table import Column, Value
from spinet.data.table.missing_codes import missing_codes
from spinet.data.table.values import as_given, as_text


class CodingNotices:
    """Columns that were coded alike share a notice."""

    def __init__(self) -> None:
        self._known: dict[str, list[str]] = defaultdict(list)
        self._guessed: dict[str, dict[str, object]] = defaultdict(dict)
        self._blanks_guessed: list[str] = []
        self._counted: dict[Value, list[str]] = defaultdict(list)

    def add(self, column: Column, coding: Coding, meant: Collection[Value] = ()) -> None:
        """`meant` are the levels that the user has named."""
        numbers = dict(zip(column.levels, coding.numbers, strict=True))
        counted = [
            code
            for code in missing_codes(column)
            if code not in meant and not math.isnan(numbers[code])
        ]
        for code in counted:
            self._counted[code].append(column.name)
        if coding.is_guess and column.n_levels == 2 and not counted:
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
        notices += [counted_code_notice(code, names) for code, names in self._counted.items()]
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


def counted_code_notice(code: Value, names: list[str]) -> Notice:
    message = (
        f"{quoted(code)} looks like a code for a missing answer, but counts as an answer in "
        f"{listing(names, 30)}. If it means missing, name it in `missing_values` and read the data "
        "again."
    )
    return Notice("missing-code-counted", message, "warning").with_values(
        columns=names, codes=[as_text(code)]
    )


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _describe(column: Column, coding: Coding) -> str:
    def shown(level: Value) -> str:
        label = column.value_labels.get(level)
        return f"{quoted(level)} ({label})" if label else quoted(level)

    parts, pairs = [], list(zip(column.levels, coding.numbers, strict=True))
    ranks = sorted({number for number in coding.numbers if not math.isnan(number)}, reverse=True)
    for outcome in (*(f"{rank:g}" for rank in ranks), "nan"):
        if levels := [level for level, number in pairs if f"{number:g}" == outcome]:
            some = ", ".join(map(shown, levels[:8])) + (", ..." if len(levels) > 8 else "")
            parts.append(f"{some} became {outcome.replace('nan', 'missing')}")
    if column.n_missing and not math.isnan(coding.blank):
        parts.append(f"a blank became {coding.blank:g}")
    return "; ".join(parts)
