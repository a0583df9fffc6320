"""Jobs end exactly once, with the results of a quiet run, whatever dies. See --fault-jobs."""

import random
import resource
import time
from collections import Counter
from contextlib import ExitStack, closing, suppress

import httpx
import psutil
import pytest

from tests.support.answers import assert_holds
from tests.support.data import EXAMPLES
from tests.support.forked import forked
from tests.support.in_process import hosting
from tests.support.postgres import own_cluster
from tests.support.problems import assert_problem
from tests.support.server import SPINET, Client, eventually, free_port, helpers_of, serving

pytestmark = pytest.mark.slow

COLLECTIONS = ("networks", "bootstraps", "stabilities", "classifiers")
JOBS_PER_FAULT = 4


def prepare(api):
    symptoms, songs = (api.upload(EXAMPLES / name) for name in ("symptoms.csv", "songs.csv"))
    network = f"/v1/networks/{api.compute('networks', symptoms)['id']}"

    def request(number):
        return [
            ("/v1/networks", {"dataset_id": symptoms["id"], "gamma": number / 200}),
            (f"{network}/bootstrap", {"n_resamples": 100, "seed": number}),
            (f"{network}/stability", {"n_resamples": 100, "seed": number}),
            ("/v1/classifiers", {"dataset_id": songs["id"], "labels": ["tags"], "seed": number}),
        ][number % 4]

    return request


def content(api, job):
    """Its result, without what differs between two servers."""
    assert job["state"] == "succeeded", job
    own = ("id", "created_at", "dataset_id", "network_id", "graph")
    return {
        key: value for key, value in api.ok("GET", job["result"]["url"]).items() if key not in own
    }


class Deployment:
    """An API and two workers. Whatever is killed is started again, as by a supervisor."""

    def __init__(self, folder, database_url, cluster):
        port, self._stack, self._cluster = free_port(), ExitStack(), cluster
        settings = {"database_url": database_url, "lease_seconds": 3, "max_attempts": 100}
        worker = [SPINET, "worker", "--workers", "1"]
        self._commands = [[SPINET, "serve", "--workers", "0", "--port", str(port)], worker, worker]
        self._launch = lambda c: self._stack.enter_context(forked(c, folder, **settings))
        self._processes = list(map(self._launch, self._commands))
        self.api = Client(base_url=f"http://127.0.0.1:{port}", timeout=900, trust_env=False)

    def close(self):
        self.api.close()
        self._stack.close()

    def insist(self, method, url, **options):
        """As a careful client does: try again until the server says yes."""

        def attempt():
            for at, process in enumerate(self._processes):
                if not process.is_alive():
                    self._processes[at] = self._launch(self._commands[at])
            with suppress(httpx.TransportError):
                response = self.api.request(method, url, **options)
                assert response.is_success or response.status_code == 503, response.text
                return response.is_success and response.json()
            return None

        return eventually(attempt)

    def strike(self, victim, rng):
        api, *workers = self._processes
        if victim == "database":
            self._cluster.crash()
            time.sleep(rng.uniform(0, 2))
            self._cluster.start()
        elif victim == "compute":
            for worker in workers:
                with suppress(psutil.NoSuchProcess):
                    for child in helpers_of(worker):
                        child.kill()
        else:
            (rng.choice(workers) if victim == "worker" else api).kill()


@pytest.fixture(scope="module")
def quiet_results(request, tmp_path_factory):
    with hosting(tmp_path_factory.mktemp("quiet"), workers=2) as api:
        requests = map(prepare(api), range(request.config.getoption("--fault-jobs")))
        jobs = [api.start(url, **body) for url, body in requests]
        return [content(api, api.finished(job)) for job in jobs]


@pytest.mark.parametrize("backend", ["sqlite", "postgres"])
def test_no_job_is_lost_stuck_or_done_twice(backend, quiet_results, tmp_path):
    rng, victims, struck, jobs = random.Random(1), [], Counter(), []
    with ExitStack() as stack:
        cluster = stack.enter_context(own_cluster()) if backend == "postgres" else None
        url = cluster.url if cluster else f"sqlite:///{tmp_path / 'spinet.db'}"
        deployment = stack.enter_context(closing(Deployment(tmp_path, url, cluster)))
        api, insist = deployment.api, deployment.insist
        insist("GET", "/readyz")
        request = prepare(api)

        for number in range(len(quiet_results)):
            url, body = request(number)
            jobs.append(insist("POST", url, json=body, headers={"Idempotency-Key": str(number)}))
            if number % JOBS_PER_FAULT == JOBS_PER_FAULT - 1:
                kinds = ["api", "worker", "compute", *(["database"] if cluster else [])]
                victims = victims or rng.sample(kinds, len(kinds))
                victim = victims.pop()
                # A fault waits for a job of this batch to start. The last one trains for seconds,
                # so the death of the compute processes is sure to hit it.
                url = f"/v1/jobs/{jobs[-1 if victim == 'compute' else -3]['id']}"
                eventually(lambda url=url: insist("GET", url)["state"] != "queued")
                time.sleep(rng.uniform(0, 0.1))
                struck[victim] += 1
                deployment.strike(victim, rng)

        def ended(job):
            now = insist("GET", f"/v1/jobs/{job['id']}", headers={"Prefer": "wait=1"})
            return now["finished_at"] and now

        jobs = [eventually(lambda job=job: ended(job)) for job in jobs]
        assert_holds([content(api, job) for job in jobs], quiet_results)
        listed = {c: api.ok("GET", f"/v1/{c}?limit=1000")["items"] for c in (*COLLECTIONS, "jobs")}
    assert len(listed.pop("jobs")) == sum(map(len, listed.values())) == len(jobs) + 1
    assert struck.keys() == set(kinds)
    assert sum(job["attempts"] > 1 for job in jobs) >= struck["compute"]


def test_a_database_that_is_down_gives_a_503_and_all_resumes(tmp_path):
    with own_cluster() as cluster, hosting(tmp_path, database_url=cluster.url) as api:
        url, body = prepare(api)(1)
        job = api.start(url, **body)
        cluster.crash()
        for response in (
            api.post(url, json=body),
            api.get(f"/v1/jobs/{job['id']}"),
            api.get("/readyz"),
        ):
            assert_problem(response, 503, "database")
            assert response.headers["Retry-After"]
        assert api.get("/healthz").is_success
        assert "spinet_database_up 0.0" in api.get("/metrics").text
        cluster.start()
        assert api.finished(job)["state"] == "succeeded"


def test_a_full_disk_gives_a_503_and_all_resumes(tmp_path):
    database = tmp_path / "spinet.db"
    with serving(tmp_path, launch=forked, database_url=f"sqlite:///{database}") as api:
        url, body = prepare(api)(0)
        server = psutil.Process(api.process.pid)
        server.rlimit(resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
        assert_problem(api.post(url, json=body), 503, "full")
        assert_problem(api.post("/v1/datasets", content="a,b\n0,1\n"), 503, "disk")
        assert len(api.ok("GET", "/v1/jobs")["items"]) == 1
        server.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        assert api.run(url, **body)["edges"]
