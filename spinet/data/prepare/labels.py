"""The labels of a training set: binary columns, or one column of tags."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spinet.core.arrays import Flags
from spinet.core.errors import InvalidInputError, listing, quoted
from spinet.core.limits import Limits
from spinet.core.notices import Notice, severity_of_dropping
from spinet.data.prepare.binary import code_binary, could_be_ticks, is_codable
from spinet.data.prepare.tags import find_separator, split_tags
from spinet.data.table import Column, Table
from spinet.data.table.values import polarity


@dataclass(frozen=True)
class LabelSource:
    columns: list[str]
    separator: str | None  # if they are one column of tags


@dataclass(frozen=True)
class Labels:
    source: LabelSource
    names: list[str]
    known: Flags  # by row of the table: none of its labels is missing
    present: Flags  # (known rows, K)
    notices: list[Notice]


def select_labels(
    table: Table, names: Sequence[str] | None, tag_separator: str | None, limits: Limits
) -> Labels:
    source, columns, notices = label_columns(table, names, tag_separator, limits)
    known, present = np.ones(table.n_rows, bool), np.zeros((table.n_rows, len(columns)), bool)
    for at, column in enumerate(columns):
        present[column.rows, at] = True
        known[column.rows[np.isnan(column.cells)]] = False
    if not known.all():
        worst = max(columns, key=lambda column: column.n_missing)
        found = (
            f"{np.sum(~known)} of {len(known)} rows lack a label's value, most often that of "
            f"{quoted(worst.name)}"
        )
        if not known.any():
            raise InvalidInputError(f"{found}. Fill the blanks with 0, or leave it out.", "/labels")
        severity = severity_of_dropping(int(np.sum(~known)), len(known))
        notices.append(Notice("rows-dropped", f"{found}. They were dropped.", severity))
    return Labels(source, [column.name for column in columns], known, present[known], notices)


def label_columns(
    table: Table, names: Sequence[str] | None, tag_separator: str | None, limits: Limits
) -> tuple[LabelSource, list[Column], list[Notice]]:
    """A column of 0, 1 and NaN for each label."""
    names = names or table.labels
    if not names:
        binary = [column.name for column in table.columns if column.kind == "binary"]
        raise InvalidInputError(
            "The file does not declare its labels. Name their columns, or one column of tags, in "
            "`labels`, or upload MULAN's XML as `labels_file`."
            + (f" Its binary columns are {listing(binary, 30)}." if binary else ""),
            "/labels",
        )
    limits.check_work("max_labels", len(names), "There are {} labels", "Name fewer in `labels`")
    sources = table.select(names, "/labels")
    if len(sources) == 1 and (tag_separator or _holds_tags(sources[0])):
        tag_separator = tag_separator or find_separator(sources[0])
        columns, notices = split_tags(sources[0], tag_separator, limits)
    elif tag_separator:
        message = "tag_separator needs `labels` to name one column of tags."
        raise InvalidInputError(message, "/tag_separator")
    else:
        columns, notices = _code_columns(sources)
    if not columns:
        raise InvalidInputError(f"Column {quoted(sources[0].name)} holds no tags.", "/labels")
    n_cells, cure = table.n_rows * len(columns), "Use fewer of either"
    limits.check_work("max_label_cells", n_cells, "Rows times labels come to {}", cure)
    return LabelSource([column.name for column in sources], tag_separator), columns, notices


def _holds_tags(column: Column) -> bool:
    words = [level for level in column.levels if isinstance(level, str)]
    return any(polarity(word) is None for word in words) and not column.stray_words()


def _code_columns(columns: list[Column]) -> tuple[list[Column], list[Notice]]:
    for column in columns:
        if not is_codable(column):
            raise InvalidInputError(
                f"Label {quoted(column.name)} is not binary: it holds {listing(column.levels)}. If "
                "these are tags or classes, name it alone in `labels` and set tag_separator. If a "
                "value means missing, upload with `missing_values`.",
                "/labels",
            )
    if not all(could_be_ticks(column) for column in columns if column.n_levels):
        return code_binary(columns)
    # No label column ever says no, so that is what the blanks must mean.
    coded = [column.recode([1] * column.n_levels, missing=0) for column in columns]
    return coded, [Notice("recoded", "The labels hold only yes and blanks, so a blank became 0.")]
