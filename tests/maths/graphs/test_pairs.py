from itertools import combinations, combinations_with_replacement, permutations, product

import numpy as np
import pytest

from spinet.maths.graphs.pairs import Pairs

NODES = range(4)


@pytest.mark.parametrize(
    ("directed", "loops", "expected"),
    [
        (False, False, list(combinations(NODES, 2))),
        (False, True, list(combinations_with_replacement(NODES, 2))),
        (True, False, list(permutations(NODES, 2))),
        (True, True, list(product(NODES, NODES))),
    ],
)
def test_the_index_equals_the_plain_enumeration(directed, loops, expected):
    pairs, matrix = Pairs(4, directed, loops), np.arange(16.0).reshape(4, 4)
    assert (list(pairs), len(pairs)) == (expected, len(expected))
    assert pairs.values(matrix).tolist() == [matrix[pair] for pair in expected]
    assert [pairs.position(*pair) for pair in expected] == list(range(len(expected)))
    assert (pairs.position(3, 1) == pairs.position(1, 3)) != directed
    assert (pairs.position(2, 2) is None) != loops
    assert pairs.fits(matrix) == (directed and loops)
