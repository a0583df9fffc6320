"""Columns that describe a row's record, and not the row."""

import re
from collections.abc import Callable, Mapping

import numpy as np

from spinet.core.errors import listing
from spinet.core.notices import Notice
from spinet.data.table import Column

_ID_NAME = re.compile(
    r"(?i:^(id|pid|uuid|key|index|row|row_?names?|case|subject|participant|respondent|no|nr)$"
    r"|[_ .]id$|^id[_ .]|^(user|case|row|subject|patient|response|record|doc)id$)|[a-z]I[dD]$"
)
_DATE = re.compile(
    r"([0-9]{4,}([-/.])[0-9]{1,2}\2[0-9]{1,2}|[0-9]{1,2}([-/.])[0-9]{1,2}\3([0-9]{2}){1,2}"
    r"|[0-9]{1,2}[ -][A-Za-z]{3,9}[ -][0-9]{4})(,?[T ]+[0-9].*)?"
)


def leave_out(
    columns: list[Column], tests: Mapping[str, Callable[[Column], bool]]
) -> tuple[list[Column], list[Notice]]:
    """Drop the columns that pass a test. Each test's key gives the reason."""
    notices = []
    for reason, test in tests.items():
        if names := dict.fromkeys(column.name for column in columns if test(column)):
            message = f"These columns {reason}, and were left out: {listing(list(names), 30)}."
            notices.append(Notice("columns-left-out", message).with_values(columns=list(names)))
            columns = [column for column in columns if column.name not in names]
    return columns, notices


def is_identifier(column: Column) -> bool:
    # An ID repeats when people are measured again.
    has_many_values = column.n_levels > 2 and 5 * column.n_levels >= column.n_rows
    if not has_many_values or column.is_prose or not _is_whole_or_words(column):
        return False
    if _ID_NAME.search(column.name):
        return True
    if not _is_unique(column):
        return False
    if column.categories is not None:
        return column.unnamed or (column.n_rows >= 10 and not column.stray_words())
    steps = np.diff(column.dense())
    return column.unnamed or (column.n_rows >= 10 and bool(np.all(steps[~np.isnan(steps)] == 1)))


def could_be_identifier(column: Column) -> bool:
    """Any value that is unique to each row. Too loose for a feature, which could be a price."""
    is_unique = column.n_rows >= 10 and _is_unique(column) and _is_whole_or_words(column)
    return is_unique or is_identifier(column)


def is_empty(column: Column) -> bool:
    return not column.n_levels


def is_date(column: Column) -> bool:
    if column.categories is None or not column.n_levels:
        return False
    return all(isinstance(level, str) and _DATE.fullmatch(level) for level in column.levels)


def _is_unique(column: Column) -> bool:
    """A few may be missing, as when person 99 meets the missing code 99."""
    n_filled = column.n_rows - column.n_missing
    return column.n_levels == n_filled and n_filled >= 0.9 * column.n_rows


def _is_whole_or_words(column: Column) -> bool:
    if column.categories is None:
        return not np.any(column.cells % 1 > 0)
    return all(isinstance(level, str) or level.is_integer() for level in column.levels)
