"""Jobs as a client sees them: submit, follow, cancel."""

import threading
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

import sqlalchemy as sa

from app.errors import ConflictError, NotFoundError, quoted
from app.kinds.base import Context, JobKind, Parameters
from app.kinds.registry import OBJECT_TYPES
from app.service.catalogue import Catalogue, Page
from app.settings import Limits
from app.store import jobs
from app.store.database import Database
from app.store.schema import Row

State = Literal["queued", "running", "succeeded", "failed", "canceled"]


@dataclass(frozen=True)
class Failure:
    code: str
    message: str
    pointer: str | None = None


@dataclass(frozen=True)
class JobStatus:
    id: str
    kind: str
    state: State
    done: int
    total: int
    attempts: int
    result_id: str | None
    failure: Failure | None
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None

    @property
    def has_ended(self) -> bool:
        return self.state not in jobs.UNFINISHED


class Jobs:
    def __init__(
        self,
        database: Database,
        catalogue: Catalogue,
        limits: Limits,
        arrivals: threading.Semaphore,
    ) -> None:
        self._database = database
        self._catalogue = catalogue
        self._limits = limits
        self._arrivals = arrivals

    def submit(self, kind: JobKind[Parameters], request: Parameters) -> JobStatus:
        """Check the request against its data, and return only once the job is committed."""
        needs, inputs = kind.gather(
            request,
            lambda need: self._catalogue.load(OBJECT_TYPES[need.kind], need.id, f"/{need.field}"),
        )
        parameters = kind.check(request, Context(self._limits, inputs)).model_dump(mode="json")
        try:
            with self._database.transaction() as connection:
                row = jobs.insert(connection, kind.name, parameters, [need.id for need in needs])
        except sa.exc.IntegrityError:
            raise NotFoundError(
                "What this job needs was deleted just now. Send it again."
            ) from None
        self._arrivals.release()
        return _status(row)

    def get(self, job_id: str) -> JobStatus:
        with self._database.transaction() as connection:
            row = jobs.get(connection, job_id)
        if row is None:
            raise NotFoundError(f"There is no job {quoted(job_id)}. GET /v1/jobs lists them.")
        return _status(row)

    def page(self, limit: int, cursor: str | None) -> Page[JobStatus]:
        with self._database.transaction() as connection:
            rows, next_cursor = jobs.list_page(connection, limit, cursor)
        return Page(items=[_status(row) for row in rows], next_cursor=next_cursor)

    def cancel(self, job_id: str) -> JobStatus:
        """A job that has ended stays as it is, so this is safe to repeat."""
        with self._database.transaction() as connection:
            jobs.cancel(connection, job_id)
        return self.get(job_id)

    def delete(self, job_id: str) -> None:
        """Forget the job. Its result stays."""
        with self._database.transaction() as connection:
            deleted = jobs.delete_if_ended(connection, job_id)
        if not deleted:
            state = self.get(job_id).state
            raise ConflictError(f"This job is {state}. POST /v1/jobs/{job_id}/cancel ends it.")


def _status(row: Row) -> JobStatus:
    def moment(seconds: float | None) -> datetime | None:
        return None if seconds is None else datetime.fromtimestamp(seconds, UTC)

    return JobStatus(
        id=row.id,
        kind=row.kind,
        state=row.state,
        done=row.done,
        total=row.total,
        attempts=row.attempts,
        result_id=row.result_id,
        failure=Failure(**row.error) if row.error else None,
        created_at=datetime.fromtimestamp(row.created_at, UTC),
        started_at=moment(row.started_at),
        finished_at=moment(row.finished_at),
    )
