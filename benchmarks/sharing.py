"""Twenty owners on one server, of whom one takes all that it can."""

import statistics
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.measure import print_head, print_row, seconds_of
from benchmarks.questionnaires import yes_no
from tests.support.server import Client, serving

N_OWNERS = 20
SECONDS = 40
PAUSE_SECONDS = 10  # the mean between two requests of a modest owner
N_GREEDY_JOBS, N_GREEDY_FIGURES = 40, 20


class Owner:
    def __init__(self, api: Client, shape: tuple[int, int], rng: np.random.Generator) -> None:
        self.api, self._rng = api, rng
        self._dataset = api.upload(
            pd.DataFrame(yes_no(*shape, rng)).add_prefix("q").to_csv(index=False)
        )
        self.network = f"/v1/networks/{api.compute('networks', self._dataset)['id']}"
        self.work: dict[str, Callable[[], object]] = {
            "a fit": lambda: self._job("/v1/networks", dataset_id=self._dataset["id"]),
            "50 resamples": lambda: self._job(f"{self.network}/bootstrap", n_resamples=50),
            "a figure": lambda: api.get(f"{self.network}/plot.svg").raise_for_status(),
            "centralities": lambda: api.ok("GET", f"{self.network}/centrality"),
            "a list": lambda: api.ok("GET", "/v1/networks"),
        }

    def waits(self) -> list[tuple[str, float]]:
        """Of work that is chosen at random, at random times."""
        waits, deadline = [], time.monotonic() + SECONDS
        while (pause := self._rng.exponential(PAUSE_SECONDS)) < deadline - time.monotonic():
            time.sleep(pause)
            kind = str(self._rng.choice(list(self.work)))
            waits.append((kind, seconds_of(self.work[kind])))
        return waits

    def _job(self, url: str, **body: object) -> None:
        job = self.api.ok("POST", url, json=body, headers={"Prefer": "wait=600"})
        assert job["state"] == "succeeded", job


def beside_an_idle_server(database_url: str, seed: int) -> None:
    rngs = np.random.default_rng(seed).spawn(N_OWNERS)
    with _clients(database_url) as (first, *others):
        greedy = Owner(first, (2500, 25), rngs[0])
        owners = [Owner(api, (500, 16), rng) for api, rng in zip(others, rngs[1:], strict=True)]
        with ThreadPoolExecutor(len(owners)) as pool:  # until every process is warm
            list(pool.map(lambda owner: [work() for work in owner.work.values()], owners))
        idle = {
            kind: statistics.median(seconds_of(owner.work[kind]) for owner in owners)
            for kind in greedy.work
        }
        busy = defaultdict(list)
        with _taking_all(greedy), ThreadPoolExecutor(len(owners)) as pool:
            for waits in pool.map(Owner.waits, owners):
                for kind, seconds in waits:
                    busy[kind].append(seconds)

    print_head(
        "The others wait for", "Count", "Idle, ms", "Median, ms", "Worst, ms", "Median to idle"
    )
    for kind, alone in idle.items():
        median, worst = statistics.median(busy[kind]), max(busy[kind])
        times = (f"{1000 * seconds:.0f}" for seconds in (alone, median, worst))
        print_row(kind, len(busy[kind]), *times, f"{median / alone:.1f}")
    ratios = [seconds / idle[kind] for kind in busy for seconds in busy[kind]]
    print_row("All", len(ratios), "", "", "", f"{statistics.median(ratios):.1f}")


@contextmanager
def _clients(database_url: str) -> Iterator[list[Client]]:
    names = [f"owner{at}" for at in range(N_OWNERS)]
    keys = ",".join(f"{name}:{name}" for name in names)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        api = stack.enter_context(serving(folder, 2, database_url=database_url, api_keys=keys))
        clients = [
            Client(base_url=api.base_url, headers={"Authorization": f"Bearer {name}"}, timeout=900)
            for name in names
        ]
        yield list(map(stack.enter_context, clients))


@contextmanager
def _taking_all(greedy: Owner) -> Iterator[None]:
    """Hours of bootstraps, and many figures at a time."""
    ended = threading.Event()

    def ask_for_figures() -> None:
        while not ended.is_set():
            greedy.api.get(f"{greedy.network}/plot.png")

    for _ in range(N_GREEDY_JOBS):
        greedy.api.start(f"{greedy.network}/bootstrap", n_resamples=10_000)
    with ThreadPoolExecutor(N_GREEDY_FIGURES) as pool:
        for _ in range(N_GREEDY_FIGURES):
            pool.submit(ask_for_figures)
        try:
            yield
        finally:
            ended.set()
