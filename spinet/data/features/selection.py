"""Which columns of a training set are its features."""

from collections.abc import Sequence

from spinet.core.errors import InvalidInputError, quoted
from spinet.core.notices import Notice
from spinet.data.features.number import check_magnitude, not_numbers
from spinet.data.prepare.roles import is_date, is_empty, is_identifier, leave_out
from spinet.data.table import Column, Table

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
        raise InvalidInputError(" ".join(message.split()), "/features")
    for column in columns:
        check_magnitude(column)
        if column.n_levels > _MOST_MIXED_LEVELS and (words := column.stray_words()):
            raise not_numbers(column.name, words)
    return columns, notices
