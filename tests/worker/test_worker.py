"""Real processes, which really die."""

import psutil
import pytest
import sqlalchemy as sa

from app.store.database import Database
from app.store.schema import chunks
from tests.support.data import EXAMPLES, item_frame
from tests.support.problems import assert_problem
from tests.support.server import SPINET, eventually, helpers_of, running, serving

WORKER = [SPINET, "worker", "--workers", "1"]


@pytest.fixture
def api(tmp_path, database_url):
    """A server that runs no jobs itself."""
    with serving(tmp_path, workers=0, database_url=database_url) as client:
        yield client


@pytest.fixture
def worker(tmp_path, database_url):
    return lambda **settings: running(WORKER, tmp_path, database_url=database_url, **settings)


def submit(api, *, slow=False):
    content = item_frame(3000, 120).to_csv(index=False) if slow else EXAMPLES / "symptoms.csv"
    return api.ok("POST", "/v1/networks", json={"dataset_id": api.upload(content)["id"]})


def wait_until_computing(api, job, attempt=1):
    def look():
        now = api.ok("GET", f"/v1/jobs/{job['id']}")
        assert now["state"] in ("queued", "running")
        return now["attempts"] == attempt and now["progress"]["done"]

    eventually(look)


def compute_process(worker):
    (child,) = helpers_of(worker)
    return child


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_job_waits_for_a_worker_and_a_failed_one_says_why_and_stops_nothing(
    api, worker, database_url
):
    broken = submit(api)
    database = Database(database_url)
    with database.transaction() as connection:
        connection.execute(sa.update(chunks).values(data=b"PK\3\4 damaged"))
    database.close()
    sound = submit(api)

    waiting = api.get(f"/v1/jobs/{sound['id']}", headers={"Prefer": "wait=0.1"})
    assert (waiting.json()["state"], waiting.headers["Retry-After"]) == ("queued", "1")
    assert_problem(api.delete(f"/v1/jobs/{sound['id']}"), 409, "cancel")
    with worker():
        assert api.finished(sound)["state"] == "succeeded"
    failed = api.finished(broken)
    assert (failed["state"], failed["result"]) == ("failed", None)
    assert "damaged" in failed["error"]["detail"]


def test_a_job_that_keeps_losing_its_process_fails_and_the_worker_carries_on(api, worker):
    job = submit(api, slow=True)
    with worker(max_attempts=2) as process:
        for attempt in (1, 2):
            wait_until_computing(api, job, attempt)
            compute_process(process).kill()
        assert "tried 2 times" in api.finished(job)["error"]["detail"]
        assert api.finished(submit(api))["state"] == "succeeded"


def test_a_job_outlives_a_stopped_and_a_killed_worker(api, worker):
    job = submit(api, slow=True)
    with worker(max_attempts=2) as process:
        wait_until_computing(api, job)
    assert process.returncode == 0
    assert api.ok("GET", f"/v1/jobs/{job['id']}")["state"] == "queued"

    with worker(max_attempts=2, lease_seconds=2) as process:
        wait_until_computing(api, job, attempt=2)
        child = compute_process(process)
        process.kill()
        eventually(lambda: has_ended(child))

    with worker(max_attempts=2):
        finished = api.finished(job)
    assert (finished["state"], finished["attempts"]) == ("succeeded", 3)
    assert len(api.ok("GET", "/v1/networks")["items"]) == 1


def test_a_long_evaluation_shows_progress_lets_a_small_job_pass_and_can_be_canceled(api, worker):
    body = {"dataset_id": api.upload(EXAMPLES / "songs.csv")["id"], "labels": ["tags"]}
    job = api.ok("POST", "/v1/evaluations", json=body | {"repeats": 90})
    with worker():
        wait_until_computing(api, job)
        assert api.finished(submit(api))["state"] == "succeeded"
        canceled = api.ok("POST", f"/v1/jobs/{job['id']}/cancel")
        assert (canceled["state"], canceled["progress"]["total"]) == ("canceled", 7 * 3 * 90 + 1)
        assert api.finished(submit(api))["state"] == "succeeded"
    assert api.ok("GET", "/v1/evaluations")["items"] == []


def test_a_cancel_ends_the_computation_and_leaves_no_result(api, worker):
    job = submit(api, slow=True)
    with worker() as process:
        wait_until_computing(api, job)
        child = compute_process(process)
        assert api.ok("POST", f"/v1/jobs/{job['id']}/cancel")["state"] == "canceled"
        eventually(lambda: has_ended(child))
        result = api.finished(submit(api))["result"]
    assert [item["id"] for item in api.ok("GET", "/v1/networks")["items"]] == [result["id"]]
