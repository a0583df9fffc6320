from dataclasses import dataclass

import numpy as np
import pytest
from scipy import sparse

from spinet.archive import format as archive
from spinet.archive.format import Archive
from spinet.core.errors import ComputationError, ConflictError


@dataclass
class Box:
    content: object


def test_nested_values_come_back_equal():
    matrix = sparse.csr_array(np.eye(2, 3))
    stored = Archive(Box).dump(
        Box({"type": [1, 0.1, "é", None, Box(np.arange(3, dtype="i1"))], "m": matrix})
    )
    *plain, box = (content := Archive(Box).load(stored).content)["type"]
    assert plain == [1, 0.1, "é", None]
    assert (box.content.tolist(), box.content.dtype) == ([0, 1, 2], np.int8)
    np.testing.assert_array_equal(content["m"].toarray(), np.eye(2, 3))


@pytest.mark.parametrize("value", [Box(1), np.array([{}]), print])
def test_nothing_is_pickled(value):
    with pytest.raises((TypeError, ValueError), match=r"(?i)cannot"):
        Archive().dump(value)


def test_a_later_format_is_refused(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(archive, "FORMAT_VERSION", archive.FORMAT_VERSION + 1)
        stored = Archive().dump(1)
    with pytest.raises(ConflictError, match="later release"):
        Archive().load(stored)


@pytest.mark.parametrize("length", [0, 20, -1])
def test_an_archive_that_was_cut_short_says_so(length):
    with pytest.raises(ComputationError, match="damaged"):
        Archive().load(Archive().dump(np.ones(3))[:length])
