"""Compute processes that all running jobs share, a task at a time."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from functools import partial
from typing import Any, Self, TypeVar

from threadpoolctl import threadpool_limits

from app.child import AbandonedError, Child
from app.kinds.base import Product, Spread
from app.parallel import Crew, Progress, count_cores, no_progress

Result = TypeVar("Result")

_POLL_SECONDS = 0.05


class Pool:
    """Tasks take turns in the order of arrival, so a job of many cannot shut out a job of one.

    Each method asks its `abandon` often, and raises `AbandonedError` once that is true.
    """

    def __init__(self, size: int, warm_up: Callable[[], None] | None = None) -> None:
        self._children = [Child(warm_up) for _ in range(size)]
        self._idle = list(self._children)
        self._waiting: deque[object] = deque()
        self._changed = threading.Condition()

    def __enter__(self) -> Self:
        for child in self._children:
            child.start()
        return self

    def __exit__(self, *exception: object) -> None:
        for child in self._children:
            child.stop()

    def call(
        self,
        task: Callable[[Crew], Result],
        abandon: Callable[[], bool],
        progress: Progress = no_progress,
        n_peers: int = 1,
    ) -> Result:
        """`n_peers` tasks, this among them, are about to share the cores."""
        with self._borrow(abandon) as child:
            n_busy = max(len(self._children) - len(self._idle), n_peers)
            n_threads = max(1, count_cores() // n_busy)
            return child.call(partial(_with_threads, task, n_threads), abandon, progress)

    def complete(
        self, spread: Spread[Any], abandon: Callable[[], bool], progress: Progress
    ) -> Product:
        total = len(spread.tasks) + 1
        progress(0, total)
        results = self._map(spread.tasks, abandon, lambda done: progress(done, total))
        return self.call(partial(spread.finish, results), abandon)

    def _map(
        self,
        tasks: Sequence[Callable[[Crew], Result]],
        abandon: Callable[[], bool],
        count: Callable[[int], None],
    ) -> list[Result]:
        ended, n_peers = threading.Event(), min(len(self._children), len(tasks))
        with ThreadPoolExecutor(n_peers) as threads:
            run = partial(self.call, abandon=lambda: ended.is_set() or abandon(), n_peers=n_peers)
            futures = [threads.submit(run, task) for task in tasks]
            try:
                for done, future in enumerate(as_completed(futures), start=1):
                    future.result()
                    count(done)
            finally:
                ended.set()  # after one task has failed, the others are of no use
        return [future.result() for future in futures]

    @contextmanager
    def _borrow(self, abandon: Callable[[], bool]) -> Iterator[Child]:
        child = self._wait_for_turn(abandon)
        try:
            yield child
        finally:
            with self._changed:
                self._idle.append(child)
                self._changed.notify_all()
                child.start()  # if it was killed, the next one warms up before it is needed

    def _wait_for_turn(self, abandon: Callable[[], bool]) -> Child:
        ticket = object()
        with self._changed:
            self._waiting.append(ticket)
            try:
                while not abandon():
                    if self._idle and self._waiting[0] is ticket:
                        return self._idle.pop(0)
                    self._changed.wait(_POLL_SECONDS)
                raise AbandonedError
            finally:
                self._waiting.remove(ticket)
                self._changed.notify_all()


def _with_threads(task: Callable[[Crew], Result], n_threads: int, progress: Progress) -> Result:
    with threadpool_limits(n_threads):
        return task(Crew(n_threads, progress))
