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


def without_identity(answer):
    """Less the ids of stored objects, and the times."""
    own = {
        "id",
        "created_at",
        "dataset_id",
        "calibrated_from",
        "classifier_id",
        "classifier_ids",
        "network_id",
        "network_a",
        "network_b",
    }
    return {
        key: without_identity(value) if key == "graph" and isinstance(value, dict) else value
        for key, value in answer.items()
        if key not in own
    }
