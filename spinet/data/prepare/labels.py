"""The labels of a training set: binary columns, or one column of tags."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from spinet.core.arrays import Flags
from spinet.core.errors import InvalidInputError, listing, quoted
from spinet.core.limits import Limits
from spinet.core.notices import Notice, severity_of_dropping
from spinet.data.prepare.advice import advise_missing_values
from spinet.data.prepare.binary_items import code_columns
from spinet.data.prepare.recode import EVERY_COLUMN, Recode
from spinet.data.prepare.tag_separators import SEPARATORS
from spinet.data.prepare.tags import split_tags
from spinet.data.prepare.yes_no import answers, is_codable
from spinet.data.table import Column, Table
from spinet.data.table.answers import polarity
from spinet.data.table.missing_codes import missing_codes
from spinet.data.table.values import as_text


@dataclass(frozen=True)
class LabelRequest:
    names: Sequence[str] | None = None  # by default, those that the file declares
    tag_separator: str | None = None
    recode: Mapping[str, Recode] = field(default_factory=dict)
    known_tags: Sequence[str] = ()


@dataclass(frozen=True)
class LabelSource:
    columns: list[str]
    separator: str | None  # if they are one column of tags
    recode: dict[str, dict[str, Any]] = field(default_factory=dict)


@dataclass(frozen=True)
class Labels:
    source: LabelSource
    names: list[str]
    known: Flags  # by row of the table: none of its labels is missing
    present: Flags  # (known rows, K)
    notices: list[Notice]


def select_labels(table: Table, request: LabelRequest, limits: Limits) -> Labels:
    source, columns, notices = label_columns(table, request, limits)
    ruled = table.select([name for name in request.recode if name != EVERY_COLUMN], "/recode")
    if request.recode and (source.separator or any(c.name not in source.columns for c in ruled)):
        raise InvalidInputError(
            "`recode` is for the columns of binary labels alone.", "/recode"
        ).as_case("tags-and-columns")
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
    table: Table, request: LabelRequest, limits: Limits
) -> tuple[LabelSource, list[Column], list[Notice]]:
    """A column of 0, 1 and NaN for each label."""
    names = request.names or table.labels
    if not names:
        binary = [column.name for column in table.columns if column.kind == "binary"]
        raise InvalidInputError(
            "The file does not declare its labels. Name their columns, or one column of tags, in "
            "`labels`, or upload MULAN's XML as `labels_file`."
            + (f" Its binary columns are {listing(binary, 30)}." if binary else ""),
            "/labels",
        ).as_case("no-labels")
    limits.check_work("max_labels", len(names), "There are {} labels", "Name fewer in `labels`")
    sources, separator = table.select(names, "/labels"), request.tag_separator
    first = sources[0]
    has_rule = any(table.find(name) is first for name in request.recode)
    if len(sources) == 1 and (separator or (_holds_tags(first) and not has_rule)):
        separator, columns, notices = split_tags(first, separator, limits, request.known_tags)
    elif separator:
        message = "tag_separator needs `labels` to name one column of tags."
        raise InvalidInputError(message, "/tag_separator").as_case("tags-and-columns")
    else:
        refuse = partial(_refuse_non_binary, table)
        columns, notices = code_columns(table, sources, request.recode, refuse)
    if not columns:
        raise InvalidInputError(f"Column {quoted(first.name)} holds no tags.", "/labels")
    n_cells, cure = table.n_rows * len(columns), "Use fewer of either"
    limits.check_work("max_label_cells", n_cells, "Rows times labels come to {}", cure)
    rules = {name: rule.model_dump(exclude_none=True) for name, rule in request.recode.items()}
    return LabelSource([column.name for column in sources], separator, rules), columns, notices


def _holds_tags(column: Column) -> bool:
    words = [word for word in answers(column) if isinstance(word, str)]
    if column.categories is None or all(polarity(word) is not None for word in words):
        return False
    has_lists = any(separator in word for word in words for separator in SEPARATORS)
    return has_lists or not column.stray_words()


def _refuse_non_binary(table: Table, columns: Sequence[Column]) -> None:
    for column in columns:
        if not is_codable(column):
            codes = missing_codes(column)
            raise InvalidInputError(
                f"Label {quoted(column.name)} is not binary: it holds {listing(column.levels)}. "
                + (f"{advise_missing_values(table, codes)} " if codes else "")
                + "If these are tags or classes, name it alone in `labels` and set tag_separator. "
                "If they are ratings, give it a `recode`.",
                "/labels",
            ).as_case("label-not-yes-no", column=column.name, codes=list(map(as_text, codes)))
