"""A job as an answer, and `Prefer: wait` (RFC 7240)."""

import asyncio
import re
import time
from datetime import datetime
from typing import Annotated, Any

from fastapi import Depends, Header, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from app.api.problems import Problem, declared, problem
from app.api.routing import TheService
from app.errors import UnavailableError
from app.kinds.base import JobKind, Parameters, example
from app.kinds.registry import OBJECT_TYPES
from app.service.jobs import JobStatus, State

LONGEST_WAIT = 600
_WAIT = re.compile(r'(?:^|[,;])\s*wait\s*=\s*"?([0-9]+(?:\.[0-9]+)?)', re.IGNORECASE)

SUBMISSION: dict[str, Any] = {"status_code": 202, "responses": declared(413, 415)}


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
    state: State
    progress: Progress
    attempts: int
    result: Result | None
    error: Problem | None
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None

    @staticmethod
    def of(status: JobStatus) -> "Job":
        result, failure = None, status.failure
        if status.result_id:
            url = f"/v1/{OBJECT_TYPES[status.kind].collection}/{status.result_id}"
            result = Result(id=status.result_id, url=url)
        return Job(
            **vars(status),
            progress=Progress(done=status.done, total=status.total),
            result=result,
            error=problem(failure.code, failure.message, failure.pointer) if failure else None,
        )


class _JobAnswers:
    def __init__(self, service: TheService, response: Response, wait: float) -> None:
        self._jobs, self._response, self._wait = service.jobs, response, wait

    async def submit(self, kind: JobKind[Parameters], request: Parameters) -> Job:
        status = await run_in_threadpool(self._jobs.submit, kind, request)
        self._response.headers["Location"] = f"/v1/jobs/{status.id}"
        return await self._once_ended(status)

    async def get(self, job_id: str) -> Job:
        return await self._once_ended(await run_in_threadpool(self._jobs.get, job_id))

    async def _once_ended(self, status: JobStatus) -> Job:
        started = time.monotonic()
        while not status.has_ended and (waited := time.monotonic() - started) < self._wait:
            # Looks thin out as the wait grows, and add at most a tenth to it.
            await asyncio.sleep(min(max(0.01, waited / 10), 0.5, self._wait - waited))
            try:
                status = await run_in_threadpool(self._jobs.get, status.id)
            except UnavailableError:
                break  # the job is accepted, so the client must get its id
        if not status.has_ended:
            self._response.headers["Retry-After"] = "1"
        return Job.of(status)


async def _job_answers(
    service: TheService,
    response: Response,
    prefer: Annotated[
        str | None,
        Header(description="`wait=N` holds the answer until the job ends, up to N seconds."),
    ] = None,
) -> _JobAnswers:
    asked = _WAIT.search(prefer or "")
    wait = min(float(asked[1]), LONGEST_WAIT) if asked else 0
    if asked:
        response.headers["Preference-Applied"] = f"wait={wait:g}"
    return _JobAnswers(service, response, wait)


JobAnswers = Annotated[_JobAnswers, Depends(_job_answers)]
