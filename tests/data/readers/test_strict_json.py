import json

import numpy as np
import pytest

from spinet.data.readers.strict_json import parse_json


@pytest.mark.parametrize("named", [False, True])
def test_rows_of_numbers_are_read_to_the_last_digit(named):
    row = (np.random.default_rng(0).normal(size=300) * np.logspace(-30, 30, 300)).tolist()
    body = {"rows": [{f"x{j}": x for j, x in enumerate(row)} if named else row], "top_k": 2}
    assert parse_json(json.dumps(body)) == body
