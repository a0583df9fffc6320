import re

import pytest

from tests.support.data import EXAMPLES
from tests.support.problems import assert_problem


def test_health_routes_answer(api):
    assert api.ok("GET", "/healthz") == api.ok("GET", "/readyz") == {"status": "ok"}


def test_the_docs_page_loads_everything_from_this_server(api):
    page = api.get("/docs").text
    assets = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(assets) >= 2
    assert "//" not in "".join(assets)
    assert all(api.get(asset).is_success for asset in assets)


def test_every_body_and_answer_has_a_schema_with_an_example(api):
    document = api.ok("GET", "/openapi.json")
    schemas = document["components"]["schemas"]
    for path, operations in document["paths"].items():
        for operation in operations.values():
            for part in [operation.get("requestBody", {}), *operation["responses"].values()]:
                for kind, content in part.get("content", {}).items():
                    for schema in content["schema"].get("anyOf", [content["schema"]]):
                        if name := schema.get("$ref", "").rpartition("/")[2]:
                            assert "examples" in schemas[name], (path, name)
                        else:
                            assert schema["type"], (path, kind)
    assert "HTTPValidationError" not in schemas


@pytest.mark.parametrize(
    "collection", ["datasets", "jobs", "networks", "classifiers", "evaluations"]
)
@pytest.mark.parametrize("unknown", ["0123456789abcdef", "%00", "caf%C3%A9"])
def test_an_unknown_id_is_a_404(api, collection, unknown):
    for method in ("GET", "DELETE"):
        assert_problem(
            api.request(method, f"/v1/{collection}/{unknown}"), 404, f"no {collection[:-1]}"
        )


def test_an_id_of_another_kind_or_in_a_body_is_unknown_too(api):
    dataset = api.upload("a,b\n0,1\n")
    assert_problem(api.get(f"/v1/networks/{dataset['id']}"), 404, "no network")
    response = api.post("/v1/networks", json={"dataset_id": "nope"})
    assert_problem(response, 404, "'nope'", pointer="/dataset_id")


@pytest.mark.parametrize(
    ("method", "url", "body", "status", "cause"),
    [
        ("GET", "/v1/nothing", None, 404, "/docs"),
        ("PUT", "/v1/networks", None, 405, "PUT"),
        ("GET", "/v1/jobs?limit=0", None, 422, "limit"),
        ("GET", "/v1/jobs?cursor=x", None, 422, "cursor"),
        ("GET", "/v1/jobs?limt=5", None, 422, "'limt'"),
        ("POST", "/v1/networks", b"", 422, "required"),
        ("POST", "/v1/networks", b"[]", 422, "The body"),
        ("POST", "/v1/networks", b"{", 422, "line 1"),
        ("POST", "/v1/networks", b"\xff", 422, "UTF-8"),
        ("POST", "/v1/networks", b'{"gamma": 1e999}', 422, "finite"),
        ("POST", "/v1/networks", b'{"gamma": 1E+309}', 422, "is not a finite"),
        ("POST", "/v1/networks", b'{"gamma": 1%s.0e99}' % (b"7" * 250), 422, "is not a finite"),
        ("POST", "/v1/networks", b'{"gamma": 1, "gamma": 2}', 422, "twice"),
        ("POST", "/v1/networks", b"[" * 100, 413, "nested"),
    ],
)
def test_every_error_is_a_problem_that_names_its_cause(api, method, url, body, status, cause):
    response = api.request(method, url, content=body, headers={"Content-Type": "application/json"})
    assert_problem(response, status, cause)


def test_a_body_that_is_not_sent_as_json_says_how_to_send_it(api):
    assert_problem(api.post("/v1/networks", data={"dataset_id": "x"}), 415, "application/json")


def test_prefer_wait_returns_the_finished_job(api):
    body = {"dataset_id": api.upload(EXAMPLES / "symptoms.csv")["id"]}
    response = api.post("/v1/networks", json=body, headers={"Prefer": "respond-async, wait=300"})
    job = response.json()
    assert (response.status_code, response.headers["Location"]) == (202, f"/v1/jobs/{job['id']}")
    assert (job["kind"], job["state"], job["attempts"], job["error"]) == (
        "network",
        "succeeded",
        1,
        None,
    )
    assert job["progress"]["done"] == job["progress"]["total"]
    assert "Retry-After" not in response.headers
    assert api.ok("GET", "/v1/jobs")["items"][0] == job

    assert api.ok("POST", f"/v1/jobs/{job['id']}/cancel") == job
    api.ok("DELETE", f"/v1/jobs/{job['id']}")
    assert api.ok("GET", job["result"]["url"])["id"] == job["result"]["id"]
