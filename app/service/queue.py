"""Jobs as a worker sees them: claim one, keep its lease, and end it exactly once."""

import threading
from collections.abc import Collection
from dataclasses import asdict, dataclass
from typing import Any

from app.jobs.objects import NewObject
from app.jobs.registry import JOB_KINDS, JobTask
from app.service.catalogue import insert_object, read_object
from app.service.jobs import Failure
from app.settings import Settings
from app.store import jobs
from app.store.database import Database
from app.store.jobs import Attempt
from app.store.schema import new_id
from spinet.core.errors import ComputationError, SpinetError


@dataclass(frozen=True)
class Claim:
    attempt: Attempt
    owner: str
    kind: str
    parameters: dict[str, Any]
    n_lost: int  # earlier attempts that ended with no answer


class Queue:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._settings = settings
        self._arrived = threading.Event()
        self.lease_seconds = settings.lease_seconds

    def wake(self) -> None:
        """A job may have arrived."""
        self._arrived.set()

    def watch(self, stopping: threading.Event) -> None:
        """Until `stopping`, wake for the jobs that other processes accept."""
        self._database.watch(self.wake, stopping)

    def wait_for_arrival(self, seconds: float) -> None:
        self._arrived.wait(seconds)
        self._arrived.clear()

    def claim(self, passed_over: Collection[tuple[str, str]] = ()) -> Claim | None:
        """`passed_over` are owners, each with a kind of job."""
        while True:
            with self._database.transaction() as connection:
                row = jobs.claim(connection, JOB_KINDS, self.lease_seconds, passed_over)
            if row is None:
                return None
            n_lost = row.attempts - row.handed_back - 1
            claim = Claim(
                Attempt(row.id, row.attempts), row.owner, row.kind, row.parameters, n_lost
            )
            if n_lost < self._settings.max_attempts:
                return claim
            self._give_up(claim, "its worker stopped answering")

    def task(self, claim: Claim) -> JobTask:
        with self._database.transaction() as connection:
            needs = jobs.needs(connection, claim.attempt.job_id)
            saved = {needed: read_object(connection, needed) for needed in needs}
        return JobTask(claim.kind, claim.parameters, saved, self._settings.limits())

    def extend(self, claim: Claim, done: int, total: int) -> bool:
        """Extend the lease. Return False once the job was canceled or taken over."""
        with self._database.transaction() as connection:
            return jobs.extend(connection, claim.attempt, self.lease_seconds, done, total)

    def succeed(self, claim: Claim, new: NewObject) -> None:
        result_id = new_id()
        with self._database.transaction() as connection:
            if jobs.succeed(connection, claim.attempt, result_id):
                insert_object(connection, claim.owner, result_id, new)

    def fail(self, claim: Claim, error: SpinetError) -> None:
        with self._database.transaction() as connection:
            jobs.fail(connection, claim.attempt, asdict(Failure.of(error)))

    def retry(self, claim: Claim, reason: str) -> None:
        """The attempt was lost. The job gets another, if it has any left."""
        if claim.n_lost + 1 >= self._settings.max_attempts:
            self._give_up(claim, reason)
            return
        with self._database.transaction() as connection:
            jobs.release(connection, claim.attempt, blameless=False)

    def hand_back(self, claim: Claim) -> None:
        """The worker is shutting down, which does not count against the job."""
        with self._database.transaction() as connection:
            jobs.release(connection, claim.attempt, blameless=True)

    def _give_up(self, claim: Claim, reason: str) -> None:
        message = (
            f"The job was tried {self._settings.max_attempts} times, and the last time {reason}. "
            "The usual cause is too little memory: use less data, or a larger machine."
        )
        self.fail(claim, ComputationError(message))
