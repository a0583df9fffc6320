import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spinet.data.readers.strict_json import parse_json, parse_plain_object

LITERALS = st.one_of(
    st.floats().map(json.dumps),
    st.integers().map(str),
    st.text(max_size=3).map(json.dumps),
    st.sampled_from(["null", "-0", "1e999", "-1E+400", "1e-400", "9" * 19, "1" * 400, '"\\ud800"']),
)


def objects(values):
    pairs = st.lists(st.tuples(st.sampled_from(["a", "b", "\\u0061", ":"]), values), max_size=3)
    return pairs.map(lambda own: "{" + ",".join(f'"{key}":{value}' for key, value in own) + "}")


def lists(values):
    return st.lists(values, max_size=3).map(lambda own: f"[{','.join(own)}]")


@settings(max_examples=1000)
@given(objects(st.recursive(LITERALS, lambda inner: lists(inner) | objects(inner), max_leaves=4)))
def test_the_quick_reading_is_the_strict_one_or_none(text):
    quick = parse_plain_object(text.encode())
    assert quick is None or repr(quick) == repr(parse_json(text))


@pytest.mark.parametrize("named", [False, True])
def test_rows_of_numbers_are_read_quickly_and_to_the_last_digit(named):
    row = (np.random.default_rng(0).normal(size=300) * np.logspace(-30, 30, 300)).tolist()
    body = {"rows": [{f"x{j}": x for j, x in enumerate(row)} if named else row], "top_k": 2}
    assert parse_plain_object(json.dumps(body).encode()) == body
