"""What a refused or broken upload costs."""

import json
import socket
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spinet.core.errors import SpinetError
from spinet.core.limits import Limits
from spinet.data.readers import ReadOptions, read_json_body
from spinet.data.readers import strict_json as json_size
from tests.support.in_process import hosting
from tests.support.problems import assert_problem
from tests.support.server import eventually, serving

pytestmark = pytest.mark.slow

PAIR = {"nodes": ["a", "b"], "weights": [[0, 1], [1, 0]], "thresholds": [0, 0]}


def repeated(part, n_bytes):
    return b",".join([part] * (n_bytes // (len(part) + 1)))


def peak_of(work):
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("row", "n_bytes"),
    [
        (b"[]", 30_000_000),
        (b"{}", 30_000_000),
        (b"[0]", 10_000_000),
        (b'{"a":0}', 10_000_000),
        (b'""', 2_000_000),
        (b"1", 2_000_000),
        (b"[" + b"0," * 39 + b"1]", 2_000_000),
    ],
)
def test_a_refusal_costs_at_most_ten_times_the_body(tmp_path, row, n_bytes):
    body, headers = b'{"rows":[%s]}' % repeated(row, n_bytes), {"Content-Type": "application/json"}
    with hosting(tmp_path, 0) as api:
        url = f"{api.imported(PAIR)}/predict"
        api.ok("POST", url, json={"rows": [[0, 1]]})
        response, peak = peak_of(lambda: api.post(url, content=body, headers=headers))
    assert response.status_code in (413, 422)
    assert peak < 10 * len(body)


@pytest.mark.parametrize(("n_fields", "status"), [(5000, 422), (300_000, 413)])
def test_a_body_of_unknown_fields_gets_one_fault(server, n_fields, status):
    response = server.post("/v1/networks", json=dict.fromkeys(map(str, range(n_fields))))
    assert_problem(response, status, f"{n_fields:,} fields")


def test_a_dataset_of_empty_rows_is_refused_as_cheaply(tmp_path):
    (path := tmp_path / "body").write_bytes(b'{"rows":[%s]}' % repeated(b"[]", 30_000_000))

    def refuse():
        with pytest.raises(SpinetError, match="empty rows"):
            read_json_body(path, ReadOptions(), Limits())

    assert peak_of(refuse)[1] < 10 * path.stat().st_size


TEXTS = st.text('[]{}:,"\\a ')


@given(st.lists(st.dictionaries(TEXTS, TEXTS | st.integers())), st.integers(1, 40))
def test_json_is_counted_whatever_its_texts_hold_and_wherever_a_block_ends(rows, block):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_size, "_BLOCK", block)
        size = json_size.check_json_size(json.dumps(rows).encode(), Limits(max_json_depth=2))
    assert (size.n_containers, size.most_keys) == (1 + len(rows), max(map(len, rows), default=0))


def test_a_form_past_the_limit_is_a_413_with_or_without_its_length(tmp_path):
    with hosting(tmp_path, 0, max_upload_bytes=1000) as api:
        form = api.build_request("POST", "/v1/datasets", files={"file": b"0,1\n" * 1000})
        headers = {"Content-Type": form.headers["Content-Type"]}
        for content in (form.read(), iter([form.read()])):
            response = api.post("/v1/datasets", content=content, headers=headers)
            assert_problem(response, 413, "MAX_UPLOAD_BYTES")


def test_the_upload_of_a_killed_server_is_removed_and_that_of_a_live_one_is_not(
    tmp_path, monkeypatch
):
    def uploads():
        return list(scratch.glob("spinet-*/files/upload"))

    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    with (
        serving(tmp_path, 0) as api,
        socket.create_connection(("127.0.0.1", api.base_url.port)) as line,
    ):
        line.sendall(
            b"POST /v1/datasets HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\na,b"
        )
        eventually(uploads)
        with hosting(tmp_path, 0):
            assert uploads()
        api.process.kill()
        api.process.wait()
        with hosting(tmp_path, 0):
            assert not list(scratch.glob("spinet-*"))
