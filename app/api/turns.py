"""Each owner's share of the threads that answer quick requests.

Quick work can still be slow, as when it must first load a large dataset. With a share, a crowd of
such requests waits for itself alone.
"""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from fastapi import Request
from fastapi.concurrency import run_in_threadpool

Answer = TypeVar("Answer")

THREADS_PER_OWNER = 8  # of the 40 that Starlette has


def turn_of(request: Request) -> asyncio.Semaphore:
    turn: asyncio.Semaphore = request.app.state.turns[request.scope["owner"]]
    return turn


async def in_turn(request: Request, work: Callable[..., Answer], *arguments: Any) -> Answer:
    async with turn_of(request):
        return await run_in_threadpool(work, *arguments)
