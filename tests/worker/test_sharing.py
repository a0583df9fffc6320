"""One owner's jobs do not hold up another's. Order is judged by events, and never by seconds."""

import os
import subprocess
import sys

import pandas as pd
import pytest

from app.worker.turns import Borrower, Turns
from tests.support.data import EXAMPLES
from tests.support.in_process import hosting, working

pytestmark = pytest.mark.slow

SYMPTOMS = pd.read_csv(EXAMPLES / "symptoms.csv")
KEYS = "greedy:greedy,modest:modest"


def as_owner(api, name):
    api.headers["Authorization"] = f"Bearer {name}"
    return api


def submit_fits(api, count):
    dataset = api.upload(EXAMPLES / "symptoms.csv")
    return [api.start("/v1/networks", dataset_id=dataset["id"]) for _ in range(count)]


def test_a_fit_does_not_wait_for_all_ten_of_another_owner(tmp_path, database_url):
    with hosting(tmp_path, 0, database_url=database_url, api_keys=KEYS) as api:
        many = submit_fits(as_owner(api, "greedy"), 10)
        (one,) = submit_fits(as_owner(api, "modest"), 1)
        with working(database_url=database_url):
            end = api.finished(one)["finished_at"]
            ends = [as_owner(api, "greedy").finished(job)["finished_at"] for job in many]
    assert sum(own < end for own in ends) == 1


@pytest.mark.parametrize("owner", ["greedy", "modest"])
def test_a_fit_passes_any_number_of_bootstraps_on_one_process(tmp_path, owner):
    with hosting(tmp_path, api_keys=KEYS) as api:
        url = f"{as_owner(api, 'greedy').network(SYMPTOMS)}/bootstrap"
        long = [api.start(url, n_resamples=100_000) for _ in range(6)]
        for job in long[:4]:
            api.wait_for_progress(job)
        assert api.finished(*submit_fits(as_owner(api, owner), 1))["state"] == "succeeded"
        states = [
            as_owner(api, "greedy").ok("GET", f"/v1/jobs/{job['id']}")["state"] for job in long
        ]
    assert states == ["running"] * 4 + ["queued"] * 2


def test_owners_take_turns_on_a_process_and_then_their_jobs_do():
    turns, served = Turns(), []
    turns.waiting = {name: Borrower(name[0], lambda: False) for name in ("a1", "a2", "a3", "b1")}
    for _ in range(8):
        served.append(next(name for name in turns.waiting if turns.take(name)))
    assert served == ["a1", "b1", "a2", "b1", "a3", "b1", "a1", "b1"]


def test_the_default_number_of_processes_keeps_to_a_containers_quota():
    """A mount namespace shows the process a container's cgroup files, and nobody else."""
    private = ["unshare", "--user", "--map-root-user", "--mount"]
    if subprocess.run([*private, "true"]).returncode or len(os.sched_getaffinity(0)) < 2:
        pytest.skip("This needs user namespaces, and two cores.")

    def cores_under(quota):
        script = f'mount -t tmpfs none /sys/fs/cgroup; echo {quota} >/sys/fs/cgroup/cpu.max; "$@"'
        code = "from spinet.compute.threads import count_cores; print(count_cores())"
        command = [*private, "sh", "-ec", script, "sh", sys.executable, "-c", code]
        return int(subprocess.check_output(command))

    assert cores_under("100000 100000") == 1
    assert cores_under("max 100000") == len(os.sched_getaffinity(0))
