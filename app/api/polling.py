"""A job as an answer: at once, after `Prefer: wait` (RFC 7240), or as events."""

import asyncio
import re
import time
from collections.abc import AsyncIterator
from datetime import datetime
from functools import partial
from typing import Annotated, Any

from fastapi import Depends, Request, Response
from pydantic import BaseModel, Field

from app.api.problems import Problem, declared, problem
from app.api.routing import IdempotencyKey, address_of, workspace_of
from app.api.turns import in_turn
from app.api.waiting import in_lane, lanes_of
from app.jobs.kind import JobKind
from app.jobs.registry import JOB_KINDS
from app.service.jobs import JobStatus, State
from spinet.core import schema
from spinet.core.errors import NotFoundError, UnavailableError
from spinet.core.schema import example

LONGEST_WAIT = 600
_WAIT = re.compile(r'(?:^|[,;])\s*wait\s*=\s*"?([0-9]+(?:\.[0-9]+)?)', re.IGNORECASE)

_EVENT_SECONDS = 0.1
_QUIET_SECONDS = 15  # after which a snapshot is sent again, so that proxies keep the line open

_PREFER = {
    "name": "Prefer",
    "in": "header",
    "schema": {"type": "string"},
    "description": "`wait=N` holds the answer until the job ends, up to N seconds.",
}
WAITING: dict[str, Any] = {"openapi_extra": {"parameters": [_PREFER]}}
SUBMISSION: dict[str, Any] = WAITING | {"status_code": 202, "responses": declared(413, 415, 429)}


class Progress(BaseModel):
    done: int
    total: int


class Result(BaseModel):
    id: str
    url: str


class Job(BaseModel):
    model_config = example(
        id="d7e0b64a1c3f9258",
        kind="network",
        inputs={"dataset_id": "3f2a9c1e7b5d4068"},
        state="succeeded",
        progress={"done": 10, "total": 10},
        attempts=1,
        result={"id": "8c41d0f29ab7e365", "url": "/v1/networks/8c41d0f29ab7e365"},
        error=None,
        created_at="2027-01-05T09:30:00Z",
        started_at="2027-01-05T09:30:00Z",
        finished_at="2027-01-05T09:30:01Z",
    )

    id: str
    kind: str
    inputs: dict[str, str | list[str]] = Field(
        description="The ids that it was given, by their fields."
    )
    state: State
    progress: Progress
    attempts: int
    result: Result | None
    error: Problem | None
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None

    @staticmethod
    def of(request: Request, status: JobStatus) -> "Job":
        result, failure = None, status.failure
        if status.result_id:
            url = f"/v1/{JOB_KINDS[status.kind].result.collection}/{status.result_id}"
            result = Result(id=status.result_id, url=address_of(request, url))
        return Job(
            **vars(status),
            progress=Progress(done=status.done, total=status.total),
            result=result,
            error=problem(failure) if failure else None,
        )


class _JobAnswers:
    def __init__(self, request: Request, response: Response, key: str | None) -> None:
        self._request, self._response, self._key = request, response, key

    async def submit(self, kind: JobKind, body: schema.Request) -> Job:
        request = self._request
        submit = partial(workspace_of(request).jobs.submit, kind, body, self._key)
        status = await in_lane(request, lanes_of(request).submissions, submit)
        self._response.headers["Location"] = address_of(request, f"/v1/jobs/{status.id}")
        return await once_ended(request, self._response, status)


async def _job_answers(
    request: Request,
    response: Response,
    idempotency_key: IdempotencyKey = None,
) -> _JobAnswers:
    return _JobAnswers(request, response, idempotency_key)


JobAnswers = Annotated[_JobAnswers, Depends(_job_answers)]


async def look_up(request: Request, job_id: str) -> JobStatus:
    return await in_turn(request, workspace_of(request).jobs.get, job_id)


async def once_ended(request: Request, response: Response, status: JobStatus) -> Job:
    """The job as it is when it ends, or when the wait that the client prefers is over."""
    request.scope["job_id"] = status.id  # for the log
    if asked := _WAIT.search(request.headers.get("prefer", "")):
        wait, started = min(float(asked[1]), LONGEST_WAIT), time.monotonic()
        response.headers["Preference-Applied"] = f"wait={wait:g}"
        while not status.has_ended and (waited := time.monotonic() - started) < wait:
            # Looks thin out as the wait grows, and add at most a tenth to it.
            await asyncio.sleep(min(max(0.004, waited / 10), 0.5, wait - waited))
            try:
                status = await look_up(request, status.id)
            except (UnavailableError, NotFoundError):
                break  # the job was accepted, so the client must get its id
    if not status.has_ended:
        response.headers["Retry-After"] = "1"
    return Job.of(request, status)


async def snapshots(request: Request, status: JobStatus) -> AsyncIterator[str]:
    """Server-sent events: the job now and after each change, until it ends."""
    sent, sent_at = None, time.monotonic()
    while True:
        if status != sent or time.monotonic() - sent_at > _QUIET_SECONDS:
            yield f"data: {Job.of(request, status).model_dump_json()}\n\n"
            sent, sent_at = status, time.monotonic()
        if status.has_ended:
            return
        await asyncio.sleep(_EVENT_SECONDS)
        try:
            status = await look_up(request, status.id)
        except UnavailableError:
            continue
        except NotFoundError:
            return
