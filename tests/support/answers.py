import pytest


def assert_holds(found, expected):
    """`found` may have more fields. Last digits depend on the processor and on free threads."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(found[key], value)
    elif isinstance(expected, list):
        for pair in zip(found, expected, strict=True):
            assert_holds(*pair)
    else:
        assert found == (pytest.approx(expected, abs=1e-5) if type(expected) is float else expected)
