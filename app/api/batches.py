"""Answer small questions together: jobs in one query, and rows in one pass over a model."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

from fastapi import Request

from app.kinds.classifier_queries import Predictions, QuickRow, predict_together
from app.service.jobs import Jobs, JobStatus

Question = TypeVar("Question")
Answer = TypeVar("Answer")


class Batch(Generic[Question, Answer]):
    """Takes what has been asked whenever it is free, and never waits for more.

    The work on an answer begins after its question, so it is never stale.
    """

    def __init__(self, answer: Callable[[list[Question]], Awaitable[Sequence[Answer]]]) -> None:
        self._answer = answer
        self._asked: list[tuple[Question, asyncio.Future[Answer]]] = []
        self._working: asyncio.Task[None] | None = None

    async def ask(self, question: Question) -> Answer:
        promise: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._asked.append((question, promise))
        if self._working is None or self._working.done():
            self._working = asyncio.create_task(self._work())
        return await promise

    async def _work(self) -> None:
        while taken := self._asked:
            self._asked = []
            try:
                answers = await self._answer([question for question, _ in taken])
                for (_, promise), answer in zip(taken, answers, strict=True):
                    if not promise.done():  # its client may have left
                        promise.set_result(answer)
            except Exception as error:  # it belongs to those who asked
                for _, promise in taken:
                    if not promise.done():
                        promise.set_exception(error)


class Batches:
    """One owner's."""

    def __init__(self, jobs: Jobs) -> None:
        async def find(job_ids: list[str]) -> list[JobStatus | None]:
            found = await asyncio.to_thread(jobs.find, set(job_ids))
            return [found.get(job_id) for job_id in job_ids]

        async def predict(rows: list[QuickRow]) -> list[Predictions]:
            return predict_together(rows)

        self.jobs, self.predictions = Batch(find), Batch(predict)


def batches_of(request: Request) -> Batches:
    batches: Batches = request.app.state.batches[request.scope["owner"]]
    return batches
