"""Run work for a caller who waits: on all cores, with a progress bar, and until Ctrl-C.

The work runs beside the caller's thread, which only waits and draws the bar. Ctrl-C so returns at
once, also during compiled code, and the work ends at its next `stop_if_interrupted`.
"""

import threading
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import TypeVar

from spinet.core.parallel import (
    INTERRUPT,
    Threads,
    count_cores,
    limit_blas,
    stop_if_interrupted,
)
from spinet.core.progress_bar import ProgressBar
from spinet.core.tasks import SplitWork

Made = TypeVar("Made")

_REDRAW_SECONDS = 0.1


def run_to_end(
    title: str, start: Callable[[Threads], Made | SplitWork[Made]], n_threads: int | None = None
) -> Made:
    n_threads = n_threads or count_cores()
    # Filters that the work sets for the libraries' warnings must not reach the user's code.
    with ProgressBar(title) as bar, warnings.catch_warnings():
        begun = _watch(start, n_threads, bar)
        if not isinstance(begun, SplitWork):
            return begun
        each = Threads(max(1, n_threads // len(begun.tasks)))
        with limit_blas(each.count):
            parts = _watch(
                lambda threads: threads.map(lambda task: task(each), begun.tasks),
                n_threads,
                bar,
            )
        made: Made = _watch(lambda threads: begun.finish(parts, threads), n_threads, bar)
        return made


def _watch(work: Callable[[Threads], Made], n_threads: int, bar: ProgressBar) -> Made:
    progress = (0, 1)

    def report(done: int, total: int) -> None:
        nonlocal progress
        progress = (done, total)
        stop_if_interrupted()

    interrupt, context = threading.Event(), copy_context()
    context.run(INTERRUPT.set, interrupt)
    beside = ThreadPoolExecutor(1)
    try:
        future = beside.submit(context.run, work, Threads(n_threads, report))
        while not wait([future], _REDRAW_SECONDS).done:
            bar.show(*progress)
        return future.result()
    finally:
        interrupt.set()
        beside.shutdown(wait=False)
