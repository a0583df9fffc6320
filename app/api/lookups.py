"""Look up many clients' jobs in one query.

Each answer still comes from a query that began after its request, so it is never stale.
"""

import asyncio
from collections import defaultdict

from app.service.jobs import Jobs, JobStatus, no_such_job


class JobLookups:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._asked: defaultdict[str, list[asyncio.Future[JobStatus]]] = defaultdict(list)
        self._answering: asyncio.Task[None] | None = None

    async def get(self, job_id: str) -> JobStatus:
        answer: asyncio.Future[JobStatus] = asyncio.get_running_loop().create_future()
        self._asked[job_id].append(answer)
        if self._answering is None or self._answering.done():
            self._answering = asyncio.create_task(self._answer_all())
        return await answer

    async def _answer_all(self) -> None:
        while batch := self._asked:
            self._asked = defaultdict(list)
            found, failure = {}, None
            try:
                found = await asyncio.to_thread(self._jobs.find, list(batch))
            except Exception as error:  # it belongs to those who asked
                failure = error
            for job_id, answers in batch.items():
                for answer in (answer for answer in answers if not answer.done()):
                    if job_id in found:
                        answer.set_result(found[job_id])
                    else:
                        answer.set_exception(failure or no_such_job(job_id))
