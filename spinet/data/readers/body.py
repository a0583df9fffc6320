"""The rows under a header, as a table. A blank one among them may be a person."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np

from spinet.core.arrays import Integers
from spinet.data.readers.assemble import assemble
from spinet.data.readers.layout import Layout
from spinet.data.readers.reading import Reading, naming_lines
from spinet.data.table import Column, Table


@dataclass(frozen=True)
class Lines:
    filled: Integers  # of the rows of data
    blank: Integers  # of rows with a place for each value, and nothing in it
    empty: Integers  # with not even that
    has_footer: bool


def assemble_body(
    reading: Reading, layout: Layout, columns: Sequence[Column], lines: Lines
) -> Table:
    labelled = [
        replace(column, label=label) if label and label != column.name else column
        for column, label in zip_longest(columns, layout.labels[: len(columns)])
    ]
    if not len(lines.filled):
        return assemble(reading, labelled)
    people = _blank_people(reading, lines) if _could_all_be_blank(columns) else lines.blank[:0]
    skipped = np.union1d(np.setdiff1d(lines.blank, people), lines.empty)
    if len(skipped := skipped[skipped < lines.filled[-1]]):
        where = naming_lines(skipped.tolist())
        reading.note("blank-rows", f"{len(skipped)} blank rows were skipped, on {where}.")
    if not len(people):
        return assemble(reading, labelled, lines=lines.filled)
    report = reading.warn if people[-1] > lines.filled[-1] else reading.note  # may be padding
    report(
        "blank-rows-kept",
        f"Any column can be blank, so {len(people)} blank rows count as people who ticked "
        f"nothing, on {naming_lines(people.tolist())}. If they are not, delete them.",
    )
    every = np.union1d(lines.filled, people)
    reading.limits.check_shape(len(every), len(columns))
    places = np.searchsorted(every, lines.filled).astype(np.int32)
    return assemble(reading, [own.with_gaps(places, len(every)) for own in labelled], lines=every)


def _could_all_be_blank(columns: Sequence[Column]) -> bool:
    """Not if a column, such as an ID, has a value of its own in every other row."""
    used = [column for column in columns if column.n_missing < column.n_rows]
    complete = [column for column in used if not column.n_missing]
    if len(used) == 1:
        return True
    return len(complete) < len(used) and all(own.kind == "constant" for own in complete)


def _blank_people(reading: Reading, lines: Lines) -> Integers:
    """Spreadsheets pad a table with blank rows, so only a run as short as the others may end it."""
    inner: Integers = lines.blank[lines.blank < lines.filled[-1]]
    last = lines.blank[len(inner) :]
    if lines.has_footer or not len(last):
        return inner
    longest_run = np.bincount(np.searchsorted(lines.filled, inner), minlength=1).max()
    if len(last) <= longest_run + 1:
        return lines.blank
    reading.warn(
        "blank-rows",
        f"{len(last)} blank rows at the end were skipped, on {naming_lines(last.tolist())}. If "
        "they are people who ticked nothing, add a column that numbers the rows.",
    )
    return inner
