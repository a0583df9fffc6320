"""The job queue. Whatever a worker writes is fenced by its attempt's number."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from app.store.database import announce, now
from app.store.paging import page
from app.store.schema import Row, could_be_id, job_needs, jobs, new_id

UNFINISHED = ("queued", "running")


class Attempt(NamedTuple):
    job_id: str
    number: int


class Idempotency(NamedTuple):
    key_digest: str
    request_digest: str


def insert(
    connection: sa.Connection,
    owner: str,
    kind: str,
    parameters: dict[str, Any],
    needs: Sequence[str],
    idempotency: Idempotency | None = None,
) -> Row:
    """Raises `IntegrityError` if something that it needs has gone, or its key is taken."""
    statement = jobs.insert().values(
        id=new_id(),
        owner=owner,
        kind=kind,
        parameters=parameters,
        state="queued",
        attempts=0,
        handed_back=0,
        done=0,
        total=1,
        created_at=now(connection),
        **(idempotency._asdict() if idempotency else {}),
    )
    job = connection.execute(statement.returning(jobs)).one()
    for needed in set(needs):
        connection.execute(job_needs.insert(), {"holder_id": job.id, "object_id": needed})
    announce(connection)
    return job


def get(connection: sa.Connection, owner: str, job_id: str) -> Row | None:
    return connection.execute(jobs.select().where(_is(job_id), jobs.c.owner == owner)).first()


def with_key(connection: sa.Connection, key_digest: str) -> Row | None:
    return connection.execute(jobs.select().where(jobs.c.key_digest == key_digest)).first()


def list_page(
    connection: sa.Connection, owner: str, limit: int, cursor: str | None
) -> tuple[list[Row], str | None]:
    return page(connection, jobs.select().where(jobs.c.owner == owner), limit, cursor)


def count_unfinished(connection: sa.Connection, owner: str) -> int:
    # Counted here, as a filter on the owner would tempt the planner to read all of their past jobs.
    owners = connection.scalars(sa.select(jobs.c.owner).where(jobs.c.state.in_(UNFINISHED)))
    return list(owners).count(owner)


def census(connection: sa.Connection) -> list[Row]:
    """By kind and state: the count, the attempts, the seconds run, and the age of the oldest."""
    query = sa.select(
        jobs.c.kind,
        jobs.c.state,
        sa.func.count().label("n_jobs"),
        sa.func.sum(jobs.c.attempts).label("attempts"),
        sa.func.sum(jobs.c.finished_at - jobs.c.started_at).label("seconds"),
        (now(connection) - sa.func.min(jobs.c.created_at)).label("oldest"),
    )
    return list(connection.execute(query.group_by(jobs.c.kind, jobs.c.state)))


def needs(connection: sa.Connection, job_id: str) -> list[str]:
    query = sa.select(job_needs.c.object_id).where(job_needs.c.holder_id == job_id)
    return list(connection.scalars(query))


def claim(
    connection: sa.Connection,
    kinds: Collection[str],
    lease: float,
    passed_over: Collection[tuple[str, str]] = (),
) -> Row | None:
    """Take a job that is queued, or whose lease has ended. `passed_over` are owners with kinds.

    It is the oldest of the owner whose last start lies longest ago.
    """
    clock, started = now(connection), jobs.alias()
    is_free = jobs.c.state.in_(UNFINISHED) & (sa.func.coalesce(jobs.c.lease_ends_at, 0) < clock)
    last_start = sa.select(sa.func.max(started.c.started_at)).where(started.c.owner == jobs.c.owner)
    first = sa.select(jobs.c.position).where(
        is_free,
        jobs.c.kind.in_(kinds),
        sa.tuple_(jobs.c.owner, jobs.c.kind).not_in(passed_over) if passed_over else sa.true(),
    )
    first = first.order_by(last_start.scalar_subquery().nulls_first(), jobs.c.position)
    first = first.limit(1).with_for_update(skip_locked=True)
    statement = jobs.update().where(jobs.c.position == first.correlate(None).scalar_subquery())
    statement = statement.values(
        state="running",
        attempts=jobs.c.attempts + 1,
        lease_ends_at=clock + lease,
        done=0,
        started_at=sa.func.coalesce(jobs.c.started_at, clock),
    )
    return connection.execute(statement.returning(jobs)).first()


def extend(
    connection: sa.Connection, attempt: Attempt, lease: float, done: int, total: int
) -> bool:
    """Extend the lease. Return False once the attempt no longer holds the job."""
    ends_at = now(connection) + lease
    return _update(connection, _holds(attempt), lease_ends_at=ends_at, done=done, total=total)


def release(connection: sa.Connection, attempt: Attempt, *, blameless: bool) -> bool:
    """Put the job back in the queue."""
    handed_back = jobs.c.handed_back + int(blameless)
    fields = {"state": "queued", "lease_ends_at": None, "done": 0, "handed_back": handed_back}
    return _update(connection, _holds(attempt), **fields)


def succeed(connection: sa.Connection, attempt: Attempt, result_id: str) -> bool:
    fields = {"state": "succeeded", "result_id": result_id, "done": jobs.c.total}
    return _end(connection, attempt.job_id, _holds(attempt), **fields)


def fail(connection: sa.Connection, attempt: Attempt, error: dict[str, Any]) -> bool:
    return _end(connection, attempt.job_id, _holds(attempt), state="failed", error=error)


def cancel(connection: sa.Connection, owner: str, job_id: str) -> bool:
    is_open = _is(job_id) & (jobs.c.owner == owner) & jobs.c.state.in_(UNFINISHED)
    return _end(connection, job_id, is_open, state="canceled")


def delete_if_ended(connection: sa.Connection, owner: str, job_id: str) -> bool:
    statement = jobs.delete().where(
        _is(job_id), jobs.c.owner == owner, jobs.c.state.not_in(UNFINISHED)
    )
    return connection.execute(statement).rowcount > 0


def _end(
    connection: sa.Connection, job_id: str, condition: sa.ColumnElement[bool], **fields: Any
) -> bool:
    ended = _update(
        connection, condition, finished_at=now(connection), lease_ends_at=None, **fields
    )
    if ended:
        connection.execute(job_needs.delete().where(job_needs.c.holder_id == job_id))
    return ended


def _update(connection: sa.Connection, condition: sa.ColumnElement[bool], **fields: Any) -> bool:
    return connection.execute(jobs.update().where(condition).values(**fields)).rowcount > 0


def _holds(attempt: Attempt) -> sa.ColumnElement[bool]:
    return _is(attempt.job_id) & (jobs.c.attempts == attempt.number) & (jobs.c.state == "running")


def _is(job_id: str) -> sa.ColumnElement[bool]:
    return jobs.c.id == job_id if could_be_id(job_id) else sa.false()
