"""Claims jobs while there is a seat, and follows each from a thread of its own."""

import logging
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Self

from app import logs
from app.child import AbandonedError, ChildDiedError
from app.jobs.objects import NewObject
from app.jobs.registry import warm_up
from app.service.queue import Claim, Queue
from app.settings import Settings
from app.store.jobs import Attempt
from app.worker.cluster import Cluster
from app.worker.lease import Lease
from app.worker.pool import Pool
from app.worker.turns import Borrower
from spinet.compute.tasks import SplitWork
from spinet.core.errors import (
    ComputationError,
    OutOfMemoryError,
    OutOfTimeError,
    SpinetError,
    UnavailableError,
)

_IDLE_SECONDS = 0.2  # between looks for jobs that were handed back, or whose lease ended
_PAUSE_SECONDS = 1.0  # after a fault
_MOST_SPLIT = 4  # jobs of one owner and kind that are under way
_MOST_JOBS = 256

log = logging.getLogger(__name__)


class Worker:
    """There is a seat per process. A job gives its seat up once it has split into tasks.

    An owner with enough such jobs of one kind gets no more of them, so other work still starts.
    """

    def __init__(self, queue: Queue, settings: Settings, n_processes: int) -> None:
        self._queue, self._settings, self._n_processes = queue, settings, n_processes
        cluster = (
            Cluster(settings.dask_scheduler) if settings.dask_scheduler and n_processes else None
        )
        self._pool = Pool(n_processes, warm_up, settings.max_job_bytes, cluster)
        self._seats = threading.Semaphore(n_processes)
        self._split: dict[Attempt, Claim] = {}
        self._stopping = threading.Event()
        self._running = ExitStack()

    def __enter__(self) -> Self:
        if self._n_processes:
            self._running.enter_context(self._pool)
            threads = ThreadPoolExecutor(_MOST_JOBS + self._n_processes + 2)
            self._running.enter_context(threads)
            threads.submit(self._queue.watch, self._stopping)
            self._running.callback(threads.submit(self._hand_out, threads).result)
        return self

    def __exit__(self, *exception: object) -> None:
        """Running jobs go back to the queue."""
        self._stopping.set()
        self._running.close()

    def _hand_out(self, threads: ThreadPoolExecutor) -> None:
        while not self._stopping.is_set():
            if not self._seats.acquire(timeout=_IDLE_SECONDS):
                continue
            with ExitStack() as seat, self._outliving_faults():
                seat.callback(self._seats.release)
                if claim := self._claim():
                    threads.submit(self._follow, claim, seat.pop_all())
                else:
                    self._queue.wait_for_arrival(_IDLE_SECONDS)

    def _claim(self) -> Claim | None:
        counts = Counter((claim.owner, claim.kind) for claim in self._split.copy().values())
        if self._stopping.is_set() or counts.total() >= _MOST_JOBS:
            return None
        return self._queue.claim([pair for pair, count in counts.items() if count >= _MOST_SPLIT])

    def _follow(self, claim: Claim, seat: ExitStack) -> None:
        def leave_seat() -> None:
            self._split[claim.attempt] = claim
            seat.close()

        job_id, attempt = claim.attempt
        with (
            seat,
            logs.about(job_id=job_id, attempt=attempt),
            self._outliving_faults(),
            Lease(self._queue, claim) as lease,
        ):
            log.info("The job starts", extra=logs.fields(kind=claim.kind))
            self._insist(self._ending(claim, partial(self._compute, claim, lease, leave_seat)))
        if self._split.pop(claim.attempt, None):
            self._queue.wake()  # for one that was passed over

    @contextmanager
    def _outliving_faults(self) -> Iterator[None]:
        """The job that met one comes round again."""
        try:
            yield
        except UnavailableError:
            self._stopping.wait(_PAUSE_SECONDS)
        except Exception:
            log.exception("The worker met a fault, and carries on")
            self._stopping.wait(_PAUSE_SECONDS)

    def _compute(self, claim: Claim, lease: Lease, leave_seat: Callable[[], None]) -> NewObject:
        def abandon() -> bool:
            return lease.is_lost or self._stopping.is_set() or lease.seconds_run() > most_seconds

        most_seconds, job = self._settings.max_job_seconds, Borrower(claim.owner, abandon)
        try:
            outcome = self._pool.call(self._queue.task(claim), job, lease.report)
            if not isinstance(outcome, SplitWork):
                return outcome
            leave_seat()
            return self._pool.complete(outcome, job, lease.report)
        except AbandonedError:
            if lease.seconds_run() <= most_seconds:
                raise
            raise OutOfTimeError(
                f"The job ran for over {most_seconds:g} seconds. Ask for less, or raise "
                "SPINET_MAX_JOB_SECONDS."
            ) from None
        except OutOfMemoryError as error:
            cure = "Use less data, or raise SPINET_MAX_JOB_BYTES on a machine that has more."
            raise OutOfMemoryError(f"{error} {cure}") from None

    def _ending(self, claim: Claim, compute: Callable[[], NewObject]) -> Callable[[], None]:
        """Run the job, and return the write that records how it went."""
        queue = self._queue
        try:
            new = compute()
        except (AbandonedError, UnavailableError):
            log.info("The job was canceled, taken over or handed back")
            return partial(queue.hand_back, claim)
        except ChildDiedError as death:
            log.warning("The job lost its process (%s)", death)
            return partial(queue.retry, claim, f"its process died ({death})")
        except SpinetError as error:
            trace = error.trace if isinstance(error, ComputationError) else None
            log.warning("The job failed", extra=logs.fields(code=error.code, trace=trace))
            return partial(queue.fail, claim, error)
        log.info("The job is computed")
        return partial(queue.succeed, claim, new)

    def _insist(self, write: Callable[[], None]) -> None:
        """A result is worth holding on to until the database returns."""
        while True:
            try:
                return write()
            except UnavailableError:
                if self._stopping.wait(_PAUSE_SECONDS):
                    raise
