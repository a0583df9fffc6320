"""Keeps a claim alive, and reports its progress, while its job runs."""

import threading
import time
from contextlib import suppress
from typing import Self

from app.service.queue import Claim, Queue
from spinet.core.errors import UnavailableError

_LONGEST_BEAT = 0.5  # seconds; this is also how soon a cancel is noticed


class Lease:
    """Beats from a thread of its own, so that moving a large dataset cannot make it late."""

    def __init__(self, queue: Queue, claim: Claim) -> None:
        self.is_lost = False
        self._queue, self._claim = queue, claim
        self._progress = (0, 1)
        self._first_report: float | None = None
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._beat, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._ended.set()
        self._thread.join()

    def report(self, done: int, total: int) -> None:
        self._progress = (done, total)
        self._first_report = self._first_report or time.monotonic()

    def seconds_run(self) -> float:
        """How long the job has run, not counting its wait for a process."""
        return time.monotonic() - self._first_report if self._first_report else 0.0

    def _beat(self) -> None:
        interval = min(_LONGEST_BEAT, self._queue.lease_seconds / 3)
        while not self.is_lost and not self._ended.wait(interval):
            with suppress(UnavailableError):  # the work goes on, as the database may return in time
                self.is_lost = not self._queue.extend(self._claim, *self._progress)
