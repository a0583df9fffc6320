"""Multi-label svmlight, `3,17 1:0.5 8:1`, with or without the line `rows features labels`.

Columns are named after their indices (f8, label_17), so that two files match by name.
"""

import re
from dataclasses import replace

import numpy as np

from spinet.core.errors import UnreadableFileError, quoted
from spinet.data.readers.assemble import assemble
from spinet.data.readers.entries import Entries
from spinet.data.readers.reading import Reading
from spinet.data.readers.text import lines_of
from spinet.data.table import Column, Table
from spinet.data.table.values import NUMBER, as_text, tidy

HEADER = re.compile(r"([0-9]{1,12})\s+([0-9]{1,12})\s+([0-9]{1,12})")
ROW = re.compile(
    r"(?P<labels>[^\s:,]++(?:,\s*+[^\s:,]++(?!:))*+,?(?!:))?\s*+(?:qid:\S++\s*+)?"
    r"(?P<features>(?:[0-9]{1,9}:[^\s:,;]++\s*+)*+)"
)


def read_svmlight(reading: Reading, data: bytes) -> Table:
    entries, holders, declared = Entries(reading), dict[str, list[int]](), None
    lowest, highest = 1, -1
    for line, raw in enumerate(lines_of(data), start=1):
        text = raw.partition("#")[0].strip()
        if not text and ("#" in raw or not raw.startswith(" ")):
            continue  # a lone space is a row with no label and no feature
        if declared is None and not entries.n_rows and (header := HEADER.fullmatch(text)):
            declared = [int(count) for count in header.groups()]
            reading.limits.check_shape(declared[0], declared[1] + declared[2], 0)
            continue
        labels, columns, texts = _parse_row(line, text)
        for label in labels:
            holders.setdefault(label, []).append(entries.n_rows)
        entries.add_row(line, columns, texts)
        lowest, highest = min([lowest, *columns]), max([highest, *columns])
        reading.limits.check_shape(0, highest + len(holders))

    if declared:
        n_rows, n_features, n_labels = declared
        if n_rows != entries.n_rows:
            raise UnreadableFileError(
                f"The first line announces {n_rows} rows, but {entries.n_rows} follow. Check that "
                "the file is complete."
            )
        lowest = 1 if lowest == 1 and highest == n_features else 0
        highest = max(highest, lowest + n_features - 1)
        first_label = int(str(n_labels) in holders and "0" not in holders)
        holders = {str(first_label + at): [] for at in range(n_labels)} | holders

    features = [
        entries.numbers(f"f{index}", rows, texts)
        for index, (rows, texts) in enumerate(entries.by_column(highest + 1))
        if index >= lowest
    ]
    label_columns = [
        Column(f"label_{label}", entries.n_rows, np.array(rows, np.int32), np.ones(len(rows)))
        for label, rows in sorted(holders.items(), key=lambda item: (len(item[0]), item[0]))
    ]
    names = [column.name for column in label_columns] or None
    table = assemble(reading, features + label_columns, names, entries.lines)
    return replace(table, open_ended=True)


def _parse_row(line: int, text: str) -> tuple[set[str], list[int], list[str]]:
    found = ROW.fullmatch(text)
    if not found:
        raise UnreadableFileError(
            f"Line {line} should read 'label,label index:value ...', but it is {quoted(text)}."
        )
    given = filter(None, map(tidy, (found["labels"] or "").split(",")))
    labels = {as_text(float(label)) if NUMBER.fullmatch(label) else label for label in given}
    tokens = found["features"].replace(":", " ").split()
    return labels, list(map(int, tokens[0::2])), tokens[1::2]
