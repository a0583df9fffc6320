"""Which columns of a training set are its features."""

from collections.abc import Sequence

import numpy as np

from spinet.core.arrays import Floats
from spinet.core.errors import InvalidInputError, listing, quoted
from spinet.core.notices import Notice
from spinet.data.features.number import check_magnitude, not_numbers
from spinet.data.prepare.roles import is_date, is_empty, is_identifier, leave_out
from spinet.data.table import Column, Table
from spinet.data.table.missing_codes import has_form_of_code, missing_codes
from spinet.data.table.values import as_given, as_text

_MOST_MIXED_LEVELS = 12  # so few numbers and words together are categories, such as 1, 2, 3, "4+"


def select_features(
    table: Table, features: Sequence[str] | None, exclude: Sequence[str], labels: Sequence[str]
) -> tuple[list[Column], list[Notice]]:
    """By default, every column that is no label and can tell something about one."""
    unwanted = {column.name for column in table.select(exclude, "/exclude")} | set(labels)
    if features is None:
        declared = set(table.labels or [])
        tests = {
            "are labels by the file's own account": lambda column: column.name in declared,
            "have no values": is_empty,
            "hold dates": is_date,
            "look like IDs or row names": is_identifier,
        }
        columns, notices = leave_out([c for c in table.columns if c.name not in unwanted], tests)
    else:
        listed, notices = table.select(features, "/features"), []
        if both := [column.name for column in listed if column.name in labels]:
            message = f"{quoted(both[0])} is a label, so it cannot also be a feature."
            raise InvalidInputError(message, "/features")
        columns = [column for column in listed if column.name not in unwanted]
    if not columns:
        reasons = " ".join(notice.message for notice in notices)
        message = f"No feature is left to learn from. {reasons} Name some in `features`."
        raise InvalidInputError(" ".join(message.split()), "/features").as_case("no-features")
    for column in columns:
        check_magnitude(column)
        if column.n_levels > _MOST_MIXED_LEVELS and (words := column.stray_words()):
            raise not_numbers(column.name, words)
    return columns, notices + _counted_codes(columns)


def _counted_codes(columns: Sequence[Column]) -> list[Notice]:
    """A single digit can well be a count, and so can a number that occurs once."""
    found = [
        (column.name, as_given(code))
        for column in columns
        if column.categories is None and _has_code_at_an_end(column.cells)
        for code in missing_codes(column)
        if abs(float(code)) > 9 and column.counts[column.levels.index(code)] > 2
    ]
    message = (
        f"These look like codes for a missing value, but count as numbers (column, code): "
        f"{listing(found)}. If they mean missing, read the data again with `missing_values`."
    )
    return (
        [
            Notice("missing-code-counted", message, "warning").with_values(
                columns=list(dict(found)), codes=sorted({str(code) for _, code in found})
            )
        ]
        if found
        else []
    )


def _has_code_at_an_end(cells: Floats) -> bool:
    ends = np.nanmin(cells, initial=0), np.nanmax(cells, initial=0)
    return any(abs(end) > 9 and has_form_of_code(as_text(end)) for end in ends)
