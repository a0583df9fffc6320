import json
import subprocess
import sys
from pathlib import Path

import pytest

from app.api.binary_tensors import HEADER
from tests.support.data import EXAMPLES
from tests.support.problems import assert_problem

pytestmark = pytest.mark.slow

CLIENTS_PYTHON = Path(sys.prefix, "clients", "bin", "python")
ROWS = [[130, "a club track with a synth groove"], [None, "müde guitar"]]


@pytest.fixture(scope="module")
def alias(server):
    model = server.compute("classifiers", server.upload(EXAMPLES / "songs.csv"), labels=["tags"])
    server.ok("PUT", "/v1/aliases/for-clients", json={"classifier_id": model["id"]})
    return "for-clients"


def test_tritonclient_and_kserve_infer_with_their_defaults_and_show_our_errors(server, alias):
    if not CLIENTS_PYTHON.exists():
        pytest.skip("The clients are not installed. `make test` does that.")
    script, host = Path(__file__).with_name("inference_clients.py"), server.base_url.netloc
    printed = subprocess.check_output([CLIENTS_PYTHON, script, host, alias])
    plain = server.ok("POST", f"/v1/classifiers/{alias}/predict", json={"rows": ROWS})
    chosen = [[label in row for label in plain["labels"]] for row in plain["predictions"]]
    for found in json.loads(printed):
        assert (found["scores"], found["labels"]) == (plain["scores"], plain["labels"])
        assert found["predictions"] == chosen
        assert "2 columns" in found["error"]


@pytest.mark.parametrize(
    ("datatype", "size", "tail", "cause"),
    [
        ("FP32", 8, b"1234", "shorter"),
        ("FP32", 4, b"123456", "no input"),
        ("FP64", 4, b"1234", "cannot be read"),
        ("FP32", 4, b"\0\0\x80\x7f", "infinite"),
        ("BYTES", 5, b"\x09\0\0\0a", "cut short"),
        ("BYTES", 5, b"\x01\0\0\0\xff", "utf-8"),
        ("BYTES", 2, b"\x01\0", "cannot be read"),
        ("BF16", 2, b"12", "datatype"),
    ],
)
def test_broken_binary_tensors_are_named(server, alias, datatype, size, tail, cause):
    tensor = {"name": "x", "shape": [1], "datatype": datatype}
    head = json.dumps({"inputs": [tensor | {"parameters": {"binary_data_size": size}}]}).encode()
    url, headers = f"/v2/models/{alias}/infer", {HEADER: str(len(head))}
    assert_problem(server.post(url, content=head + tail, headers=headers), 422, cause)
