import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.data import EXAMPLES
from tests.support.in_process import hosting
from tests.support.problems import assert_problem

CELL = {"graph": "random", "connectivity": 0.3, "n_nodes": 5, "n_rows": 50, "repeats": 2}


def submit(api, key, **changes):
    return api.post("/v1/recovery-studies", json=CELL | changes, headers={"Idempotency-Key": key})


def test_a_repeated_key_returns_the_first_job_also_in_a_race(api):
    with ThreadPoolExecutor(8) as threads:
        answers = list(threads.map(lambda _: submit(api, "race"), range(8)))
    assert {answer.status_code for answer in answers} == {202}
    (job_id,) = {answer.json()["id"] for answer in answers}
    assert submit(api, "race", rule="and").json()["id"] == job_id
    assert_problem(submit(api, "race", n_rows=51), 422, "Idempotency-Key", job_id)
    assert submit(api, "other").json()["id"] != job_id


@pytest.mark.slow
def test_a_repeat_needs_nothing_that_the_first_request_needed(api):
    body = {"dataset_id": api.upload(EXAMPLES / "songs.csv")["id"], "labels": ["tags"]}
    options = {"json": body, "headers": {"Idempotency-Key": "songs", "Prefer": "wait=600"}}
    first = api.ok("POST", "/v1/classifiers", **options)
    api.ok("DELETE", f"/v1/datasets/{body['dataset_id']}")
    assert api.ok("POST", "/v1/classifiers", **options) == first


@pytest.mark.slow
def test_events_follow_a_job_to_its_end(api):
    job, seen = api.start("/v1/recovery-studies", **CELL | {"repeats": 100_000}), []
    with api.stream("GET", f"/v1/jobs/{job['id']}/events") as response:
        assert response.headers["Content-Type"].startswith("text/event-stream")
        for line in filter(None, response.iter_lines()):
            seen.append(json.loads(line.removeprefix("data: ")))
            if seen[-1]["progress"]["done"]:
                canceled = api.ok("POST", f"/v1/jobs/{job['id']}/cancel")
    assert (seen[-2]["state"], seen[-1]) == ("running", canceled)
    assert_problem(api.get("/v1/jobs/nope/events"), 404, "no job")


def test_concurrent_polls_each_get_their_own_job(api):
    ids = [api.start("/v1/recovery-studies", **CELL)["id"] for _ in range(5)] + ["nope"]
    with ThreadPoolExecutor(12) as threads:
        answers = threads.map(
            lambda own: api.get(f"/v1/jobs/{own}").json().get("id", "nope"), ids * 20
        )
    assert list(answers) == ids * 20


def test_a_full_queue_answers_429_and_shows_in_the_metrics(tmp_path, database_url):
    with hosting(tmp_path, 0, database_url=database_url, max_unfinished_jobs=3) as api:
        ids = [submit(api, str(key)).json()["id"] for key in range(3)]
        refusal = submit(api, "3")
        assert_problem(refusal, 429, "SPINET_MAX_UNFINISHED_JOBS")
        assert int(refusal.headers["Retry-After"]) > 0
        assert submit(api, "0").json()["id"] == ids[0]
        api.ok("POST", f"/v1/jobs/{ids[0]}/cancel")
        ids.append(submit(api, "3").json()["id"])

        first = api.ok("GET", "/v1/jobs", params={"limit": 3})
        rest = api.ok("GET", "/v1/jobs", params={"cursor": first["next_cursor"]})
        assert [job["id"] for job in first["items"] + rest["items"]] == ids[::-1]
        families = text_string_to_metric_families(api.get("/metrics").text)
    values = {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}
    assert values["spinet_jobs", "recovery_study", "queued"] == 3
    assert values["spinet_http_request_seconds_count", "POST", "/v1/jobs/{id}/cancel", "200"] == 1
    assert values["spinet_http_request_seconds_count", "POST", "/v1/recovery-studies", "429"] == 1
    assert values["spinet_queue_age_seconds",] > 0
