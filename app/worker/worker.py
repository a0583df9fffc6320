"""A worker is a row of slots. Each is a thread that feeds jobs to one compute process."""

import logging
import threading
from collections.abc import Callable
from functools import partial
from typing import Self

from app.child import AbandonedError, Child, ChildDiedError
from app.errors import SpinetError, UnavailableError
from app.kinds.registry import warm_up
from app.parallel import count_cores
from app.service.queue import Claim, Queue
from app.worker.lease import Lease

_IDLE_SECONDS = 0.2  # between looks for jobs that other processes accepted
_PAUSE_SECONDS = 1.0  # after a fault

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, queue: Queue, n_processes: int) -> None:
        self._queue = queue
        self._stopping = threading.Event()
        self._running: set[object] = set()
        self._slots = [threading.Thread(target=self._work, daemon=True) for _ in range(n_processes)]

    def __enter__(self) -> Self:
        for slot in self._slots:
            slot.start()
        return self

    def __exit__(self, *exception: object) -> None:
        """Running jobs go back to the queue."""
        self._stopping.set()
        for slot in self._slots:
            slot.join()

    def _work(self) -> None:
        child = Child(warm_up)
        while not self._stopping.is_set():
            try:
                child.wait_until_warm(self._stopping.is_set)
                if claim := self._queue.claim():
                    self._attempt(child, claim)
                else:
                    self._queue.arrivals.acquire(timeout=_IDLE_SECONDS)
            except AbandonedError:
                break
            except UnavailableError:
                self._stopping.wait(_PAUSE_SECONDS)
            except Exception:  # a slot must outlive any fault; a job that it held comes round again
                log.exception("A worker's slot failed, and carries on")
                self._stopping.wait(_PAUSE_SECONDS)
        child.stop()

    def _attempt(self, child: Child, claim: Claim) -> None:
        log.info("Job %s: attempt %d starts", *claim.attempt)
        self._running.add(claim.attempt)
        try:
            with Lease(self._queue, claim) as lease:
                self._insist(self._compute(child, claim, lease))
        finally:
            self._running.discard(claim.attempt)

    def _compute(self, child: Child, claim: Claim, lease: Lease) -> Callable[[], None]:
        """Run the job, and return the write that records how it went."""
        queue = self._queue
        try:
            task = queue.task(claim, n_threads=max(1, count_cores() // len(self._running)))
            product = child.call(
                task, lambda: lease.is_lost or self._stopping.is_set(), lease.report
            )
        except (AbandonedError, UnavailableError):
            return partial(queue.hand_back, claim)
        except ChildDiedError as death:
            log.warning("Job %s: attempt %d lost its process (%s)", *claim.attempt, death)
            return partial(queue.retry, claim, f"its process died ({death})")
        except SpinetError as error:
            return partial(queue.fail, claim, error)
        return partial(queue.succeed, claim, product)

    def _insist(self, write: Callable[[], None]) -> None:
        """A result is worth holding on to until the database returns."""
        while True:
            try:
                return write()
            except UnavailableError:
                if self._stopping.wait(_PAUSE_SECONDS):
                    raise
