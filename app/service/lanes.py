"""Threads for the work that requests wait for, apart from those that answer all other requests."""

import threading
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any, Generic, TypeVar

from spinet.compute.threads import INTERRUPT, count_cores
from spinet.core.errors import QueueFullError, UnavailableError

Result = TypeVar("Result")


@dataclass(eq=False)
class Errand(Generic[Result]):
    work: Callable[[], Result]
    future: Future[Result] = field(default_factory=Future)
    interrupt: threading.Event = field(default_factory=threading.Event)

    def stop(self) -> None:
        """Work that has begun ends at its next `stop_if_interrupted`."""
        self.future.cancel()
        self.interrupt.set()

    def run(self) -> None:
        try:
            self.future.set_result(self.work())
        except KeyboardInterrupt:
            self.future.set_exception(UnavailableError("The work was stopped. Try again."))
        except Exception as error:
            self.future.set_exception(error)


class Lane:
    """Owners take turns, and none gets the last thread, so one owner never holds up another."""

    def __init__(self, n_threads: int, share: int | None = None) -> None:
        """`share` is how many threads one owner can have at a time."""
        self.n_threads = n_threads
        self.share = min(share or n_threads, n_threads - 1)
        self._waiting: defaultdict[str, deque[Errand[Any]]] = defaultdict(deque)
        self._n_running: Counter[str] = Counter()
        self._last_turn: defaultdict[str, int] = defaultdict(int)
        self._turns, self._is_closed = count(1), False
        self._changed = threading.Condition()
        for _ in range(n_threads):
            threading.Thread(target=self._work, daemon=True).start()

    def submit(
        self, owner: str, work: Callable[[], Result], most_waiting: int | None = None
    ) -> Errand[Result]:
        context = copy_context()
        errand = Errand(partial(context.run, work))
        context.run(INTERRUPT.set, errand.interrupt)
        with self._changed:
            waiting = deque(
                queued for queued in self._waiting[owner] if not queued.future.cancelled()
            )
            if most_waiting is not None and len(waiting) >= most_waiting:
                raise QueueFullError(
                    f"You are waiting for {most_waiting:,} figures or large answers, which is the "
                    "limit. Ask again once some have come, or raise SPINET_MAX_WAITING_ANSWERS."
                )
            waiting.append(errand)
            self._waiting[owner] = waiting
            self._changed.notify()
        return errand

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()

    def _work(self) -> None:
        while taken := self._take():
            owner, errand = taken
            if errand.future.set_running_or_notify_cancel():
                errand.run()
            del taken, errand  # or an idle thread would keep its last answer in memory
            with self._changed:
                self._n_running[owner] -= 1
                self._changed.notify()

    def _take(self) -> tuple[str, Errand[Any]] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._is_closed or self._ready_owners())
            if self._is_closed:
                return None
            owner = min(self._ready_owners(), key=self._last_turn.__getitem__)
            self._last_turn[owner] = next(self._turns)
            self._n_running[owner] += 1
            return owner, self._waiting[owner].popleft()

    def _ready_owners(self) -> list[str]:
        return [
            owner
            for owner, waiting in self._waiting.items()
            if waiting and self._n_running[owner] < self.share
        ]


class Lanes:
    def __init__(self, has_many_owners: bool) -> None:
        half_the_cores = max(1, count_cores() // 2)
        self.uploads = Lane(5)
        self.submissions = Lane(5)  # checking a job can mean loading a large dataset
        self.heavy_answers = Lane(3, half_the_cores if has_many_owners else None)
        self.probes = Lane(3)  # which a frozen database holds for longer than anyone waits

    def close(self) -> None:
        for lane in (self.uploads, self.submissions, self.heavy_answers, self.probes):
            lane.close()
