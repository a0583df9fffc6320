import gzip
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from spinet.core.errors import TooLargeError
from spinet.core.limits import Limits
from tests.support.reading import read
from tests.support.writers import WRITERS

FRAME = pd.DataFrame(np.ones((30, 4)), columns=list("abcd"))


@pytest.mark.parametrize("form", WRITERS)
@pytest.mark.parametrize(
    ("limit", "size"), [("max_rows", 30), ("max_columns", 4), ("max_cells", 120)]
)
def test_every_format_is_read_up_to_a_limit_and_refused_past_it(form, limit, size):
    content = WRITERS[form](FRAME)
    assert read(content, limits=Limits(**{limit: size})).n_rows == 30
    with pytest.raises(TooLargeError, match=f"SPINET_{limit.upper()}"):
        read(content, limits=Limits(**{limit: size - 1}))


@pytest.mark.parametrize(
    ("make", "limits", "setting"),
    [
        (lambda: gzip.compress(b"0" * 200_000_000, 1), {"max_upload_bytes": 10**7}, "UPLOAD_BYTES"),
        (lambda: b"a," * 2_000_000, {}, "COLUMNS"),
        (lambda: b"[" * 2_000_000, {}, "JSON_DEPTH"),
        (lambda: b"[[" + b"0," * 2_000_000 + b"0]]", {"max_cells": 10**5}, "CELLS"),
        (lambda: b"0 999999999:1\n", {}, "COLUMNS"),
        (lambda: b"999999999 5 5\n0 1:1\n", {}, "ROWS"),
    ],
)
def test_a_file_that_would_be_huge_is_refused_in_little_memory(make, limits, setting):
    content = make()
    tracemalloc.start()
    try:
        with pytest.raises(TooLargeError, match=f"SPINET_MAX_{setting}"):
            read(content, limits=Limits(**limits))
        assert tracemalloc.get_traced_memory()[1] < 40_000_000
    finally:
        tracemalloc.stop()


def test_a_workbook_counts_by_its_unpacked_size():
    content = WRITERS["xlsx"](pd.DataFrame(np.ones((2000, 4))))
    with pytest.raises(TooLargeError, match="unpacks to"):
        read(content, limits=Limits(max_upload_bytes=2 * len(content)))
