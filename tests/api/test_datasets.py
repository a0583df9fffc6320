import gzip
import json
from concurrent.futures import ThreadPoolExecutor
from operator import itemgetter

import openpyxl
import pytest

from tests.support.forked import forked
from tests.support.in_process import hosting, next_parser_of
from tests.support.problems import assert_problem
from tests.support.server import eventually, helpers_of, serving
from tests.support.writers import through_file

CSV = "yn,n,c,k,e\n0,1.5,a,7,\n1,2,b,7,\n,3,c,7,\n"
ROWS = [[0, 1.5, "a", 7, None], [1, 2, "b", 7, None], [None, 3, "c", 7, None]]
NAMES = ["yn", "n", "c", "k", "e"]
JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    "body",
    [
        {"files": {"file": ("other.csv", CSV)}, "data": {"name": "mine"}},
        {"files": {"file": ("mine", gzip.compress(CSV.encode()))}},
        {
            "content": CSV,
            "params": {"name": "mine"},
            "headers": {"Content-Type": "application/x-www-form-urlencoded"},
        },
        {"json": {"name": "mine", "columns": NAMES, "rows": ROWS}},
        {"json": {"name": "mine", "rows": [dict(zip(NAMES, row, strict=True)) for row in ROWS]}},
    ],
)
def test_a_form_a_raw_file_and_json_give_the_same_dataset(api, body):
    response = api.post("/v1/datasets", **body)
    dataset = response.json()
    assert response.status_code == 201
    assert api.ok("GET", response.headers["Location"]) == dataset
    assert [dataset[key] for key in ("name", "n_rows", "n_columns", "labels")] == [
        "mine",
        3,
        5,
        None,
    ]
    assert dataset["created_at"].endswith("Z")
    assert list(map(itemgetter("name", "kind", "n_missing", "levels"), dataset["columns"])) == [
        ("yn", "binary", 1, [0, 1]),
        ("n", "numeric", 0, [1.5, 2, 3]),
        ("c", "category", 0, ["a", "b", "c"]),
        ("k", "constant", 0, [7]),
        ("e", "empty", 3, []),
    ]


def test_query_options_reach_the_reader(api):
    dataset = api.upload("x\na:b\n1:9\n0:1\n", delimiter=":", header=2, missing_values="9")
    assert [(c["name"], c["n_missing"]) for c in dataset["columns"]] == [("a", 0), ("b", 1)]


def test_datasets_list_newest_first_in_pages_and_can_be_deleted(api):
    ids = [api.upload(CSV)["id"] for _ in range(3)]
    first = api.ok("GET", "/v1/datasets", params={"limit": 2})
    second = api.ok("GET", "/v1/datasets", params={"limit": 1, "cursor": first["next_cursor"]})
    assert [item["id"] for item in first["items"] + second["items"]] == ids[::-1]
    assert api.delete(f"/v1/datasets/{ids[0]}").status_code == 204
    assert_problem(api.get(f"/v1/datasets/{ids[0]}"), 404, ids[0])


def test_uploads_may_overlap(api):
    with ThreadPoolExecutor(2) as pool:
        datasets = pool.map(api.upload, ["a,b\n" + "0,1\n" * n for n in range(1, 7)])
    assert [dataset["n_rows"] for dataset in datasets] == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"content": b""}, "empty"),
        ({"files": {"file": ("a.csv", b"")}}, "empty"),
        ({"content": b"", "headers": JSON}, "empty"),
        ({"content": "a,b\n1,0\n1\n0,1\n"}, "Line 3"),
        ({"json": {"columns": ["a", "b"], "rows": [[1, 0], [1]]}}, "Row 2"),
        ({"json": {"colums": ["a"], "rows": [[1]]}}, "'colums'"),
        ({"json": {"rows": []}}, "no rows"),
        ({"json": {"rows": [[]]}}, "no data"),
        ({"content": '{"rows": [[1, NaN]]}', "headers": JSON}, "NaN at /rows/0/1"),
        ({"files": {"data": ("a.csv", CSV)}}, "'data'"),
        ({"files": [("file", ("a", CSV)), ("file", ("b", CSV))]}, "twice"),
        ({"content": "x", "headers": {"Content-Type": "multipart/form-data"}}, "form"),
        ({"content": "x", "headers": {"Content-Type": "multipart/form-data; boundary=b"}}, "form"),
        ({"content": CSV, "params": {"delimeter": ";"}}, "'delimeter'"),
        ({"content": CSV, "params": {"encoding": "rot13"}}, "encoding"),
        ({"content": CSV, "params": {"format": "docx"}}, "'xlsx'"),
    ],
)
def test_bad_uploads_name_their_cause(api, body, cause):
    assert_problem(api.post("/v1/datasets", **body), 422, cause)


def test_text_that_a_database_or_utf8_dislikes_is_stored(api):
    body = json.dumps({"name": "a\0'; --\ud800", "rows": [{"<b>\0\ud800": "x\udc00"}]})
    dataset = api.ok("POST", "/v1/datasets", content=body, headers=JSON)
    assert (dataset["name"], dataset["columns"][0]["name"]) == ("a'; --", "<b>")


def far_off_cell(path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(path)


def test_an_upload_past_a_limit_is_refused_and_the_next_one_works(tmp_path):
    with hosting(tmp_path, workers=0, max_upload_bytes=10**5, max_request_bytes=100) as api:
        for content in (b"0" * 200_000, iter([b"0" * 60_000] * 2), gzip.compress(b"0" * 200_000)):
            assert_problem(
                api.post("/v1/datasets", content=content), 413, "SPINET_MAX_UPLOAD_BYTES"
            )
        too_long = api.post("/v1/networks", json={"dataset_id": "0" * 100})
        assert_problem(too_long, 413, "SPINET_MAX_REQUEST_BYTES")

        huge = api.post("/v1/datasets", content=through_file(".xlsx", far_off_cell))
        assert_problem(huge, 413, "far-off cell")
        assert api.upload(CSV)["n_rows"] == 3


@pytest.mark.slow
def test_the_api_answers_while_a_parser_is_busy_and_gives_up_on_it_in_time(tmp_path):
    with hosting(tmp_path, 0, max_parse_seconds=3) as api, ThreadPoolExecutor() as pool:
        dataset = api.upload(CSV)
        next_parser_of(api).suspend()
        stuck = pool.submit(api.post, "/v1/datasets", content=CSV)
        assert api.ok("GET", "/v1/datasets")["items"][0]["id"] == dataset["id"]
        assert_problem(stuck.result(), 413, "SPINET_MAX_PARSE_SECONDS")


@pytest.mark.slow
def test_a_parser_that_dies_costs_one_upload(tmp_path):
    with serving(tmp_path, 0, launch=forked) as api, ThreadPoolExecutor() as pool:
        api.upload(CSV)
        (parser,) = helpers_of(api.process)
        doomed = pool.submit(api.post, "/v1/datasets", content="a,b\n" + "1,x\n\n" * 1_000_000)
        eventually(lambda: parser.status() == "running")
        parser.kill()
        assert_problem(doomed.result(), 422, "ended its process (signal 9)")
        assert api.upload(CSV)["n_rows"] == 3
