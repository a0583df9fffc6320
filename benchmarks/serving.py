"""The service over HTTP, on loopback."""

import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import psutil

from benchmarks.measure import Ratio, in_turns, print_head, print_row, seconds_of
from benchmarks.r_peer import GLMNET_LOOP, on_one_thread
from spinet import IsingNetwork
from tests.support.server import Client, eventually, helpers_of, serving

N_CLIENTS = 50
N_RESAMPLES, N_TIMED_RESAMPLES = 1000, 50


@contextmanager
def server(database_url: str = "") -> Iterator[Client]:
    with TemporaryDirectory() as folder, serving(Path(folder), 2, database_url=database_url) as api:
        yield api


def jobs_beside_glmnet(api: Client, ability: Path, repeats: int) -> None:
    body, X = {"dataset_id": api.upload(ability)["id"]}, pd.read_csv(ability).to_numpy()
    bootstrap = _finish(api, "/v1/networks", body)["url"] + "/bootstrap"
    _finish(api, bootstrap, {"n_resamples": 100})  # until every process is warm
    print_head(f"{ability.name}, over HTTP", "Spinet, s", "Speed-up on the glmnet loop")
    with on_one_thread(GLMNET_LOOP) as glmnet:
        glmnet.seconds(X)
        timers = {
            "glmnet": partial(glmnet.seconds, X),
            "job": partial(seconds_of, partial(_finish, api, "/v1/networks", body)),
            "solver": partial(seconds_of, partial(IsingNetwork().fit, X)),
        }
        theirs, ours, solver = in_turns(timers, 5 * repeats)
        print_row("From POST to the network", f"{statistics.median(ours):.3f}", Ratio(theirs, ours))
        beyond = statistics.median(job - fit for job, fit in zip(ours, solver, strict=True))
        print_row("Of that, beyond the solver", f"{beyond:.3f}", "")

        scale, size = N_RESAMPLES / N_TIMED_RESAMPLES, {"n_resamples": N_RESAMPLES}
        theirs, ours = in_turns(
            {
                "glmnet": lambda: scale * glmnet.seconds(X, N_TIMED_RESAMPLES),
                "job": partial(seconds_of, partial(_finish, api, bootstrap, size)),
            },
            repeats,
        )
    print_row(f"{N_RESAMPLES:,} resamples", f"{statistics.median(ours):.1f}", Ratio(theirs, ours))


def time_to_cancel(api: Client, repeats: int) -> None:
    """Of a draw that would stay in compiled code for minutes."""
    endless = {
        "graph": "random",
        "connectivity": 0.5,
        "n_nodes": 200,
        "n_rows": 10**6,
        "repeats": 1,
    }

    def seconds() -> float:
        # A process that is still starting would be taken for the busy one.
        eventually(lambda: all(child.cpu_percent(0.5) < 10 for child in helpers_of(api.process)))
        job = api.start("/v1/recovery-studies", **endless)
        time.sleep(5)
        busy = max(helpers_of(api.process), key=lambda child: child.cpu_percent(0.1))
        cancel = partial(api.ok, "POST", f"/v1/jobs/{job['id']}/cancel")
        return seconds_of(lambda: (cancel(), busy.wait(60)))

    slowest = max(seconds() for _ in range(repeats))
    print(f"\nFrom a cancel to the end of its process: at most {slowest:.1f} s.")


def memory_over_many_jobs(api: Client, ability: Path) -> None:
    body = {"dataset_id": api.upload(ability)["id"]}
    process = psutil.Process(api.process.pid)
    print_head(f"Jobs, from {N_CLIENTS} clients", "The server, MB", "Its children, MB")
    with ThreadPoolExecutor(N_CLIENTS) as clients:
        for n_done in range(500, 2001, 500):
            list(clients.map(lambda _: _finish(api, "/v1/networks", body), range(500)))
            server_mb, *children = (
                p.memory_info().rss / 1e6 for p in [process, *process.children()]
            )
            print_row(f"{n_done:,}", f"{server_mb:.0f}", f"{sum(children):.0f}")


def _finish(api: Client, path: str, body: object) -> Any:
    job = api.ok("POST", path, json=body, headers={"Prefer": "wait=600"})
    assert job["state"] == "succeeded", job
    return job["result"]
