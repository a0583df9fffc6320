"""fastText's training files: a text on each line, with labels such as `__label__rock`."""

import re

import numpy as np

from spinet.data.readers.assemble import assemble
from spinet.data.readers.cells import from_objects
from spinet.data.readers.reading import Reading
from spinet.data.readers.text import lines_of
from spinet.data.table import Table

LABEL = re.compile(r"(?<!\S)__label__([^\s,]+)(?: ?,)?")


def read_fasttext(reading: Reading, data: bytes) -> Table:
    reading.limits.check_shape(data.count(b"\n"), 2)
    rows = {line: row for line, row in enumerate(lines_of(data), start=1) if row.strip()}
    columns = [
        from_objects(reading, "text", [LABEL.sub("", row).strip() for row in rows.values()]),
        from_objects(reading, "labels", [LABEL.findall(row) or None for row in rows.values()]),
    ]
    return assemble(reading, columns, ["labels"], np.array(list(rows)))
