"""Threads for compiled code, progress reports, and how an interrupt reaches them."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from typing import TypeAlias, TypeVar

from threadpoolctl import ThreadpoolController

Task = TypeVar("Task")
Result = TypeVar("Result")

Progress: TypeAlias = Callable[[int, int], None]  # done, total

INTERRUPT: ContextVar[threading.Event | None] = ContextVar("interrupt", default=None)


def stop_if_interrupted() -> None:
    """Long loops call this, since Ctrl-C itself reaches only the main thread."""
    interrupt = INTERRUPT.get()
    if interrupt and interrupt.is_set():
        raise KeyboardInterrupt


def no_progress(done: int, total: int) -> None:
    """The default for callers that show none."""


@cache
def count_cores() -> int:
    """Within the process's affinity, and its container's CPU quota."""
    from joblib import cpu_count  # slow to import, and most commands need none

    return int(cpu_count())


def limit_blas(n_threads: int) -> AbstractContextManager[object]:
    """Keep the libraries' threads from fighting with ours: for good, or for a `with` block."""
    limit: AbstractContextManager[object] = _thread_pools().limit(limits=n_threads)
    return limit


@cache
def _thread_pools() -> ThreadpoolController:
    """Finding them is slow. SciPy and scikit-learn bring their own, so load those first."""
    import_module("sklearn.svm")
    return ThreadpoolController()


def map_in_threads(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    n_threads: int,
    progress: Progress = no_progress,
) -> list[Result]:
    """Apply a function that releases the GIL. The calling thread works too, and reports."""
    waiting, results = iter(list(enumerate(tasks))), {}

    def work(report: Progress) -> None:
        try:
            for at, task in waiting:
                stop_if_interrupted()
                results[at] = function(task)
                report(len(results), len(tasks))
        finally:
            deque(waiting, maxlen=0)  # after a failure, nobody starts another task

    with ThreadPoolExecutor(n_threads) as pool:
        n_helpers = min(n_threads, len(tasks)) - 1
        helpers = [pool.submit(copy_context().run, work, no_progress) for _ in range(n_helpers)]
        work(progress)
        for helper in helpers:
            helper.result()
    return [results[at] for at in range(len(tasks))]


@dataclass(frozen=True)
class Threads:
    """The threads that a piece of work may use, and where it reports."""

    count: int = 1
    progress: Progress = no_progress

    def map(self, function: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
        return map_in_threads(function, tasks, self.count, self.progress)

    def stage(self, start: int, end: int) -> "Threads":
        """For the part of the work from `start` to `end` percent."""

        def report(done: int, total: int) -> None:
            self.progress(start + (end - start) * done // total, 100)

        return replace(self, progress=report)


ONE_THREAD = Threads()
