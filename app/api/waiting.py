"""Wait for work in a lane, without holding a thread, and stop it when nobody waits any more."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from functools import partial
from typing import TypeVar

from fastapi import Request
from starlette.requests import ClientDisconnect

from app.api.routing import workspace_of
from app.api.turns import in_turn
from app.service.heavy import Heavy
from app.service.lanes import Errand, Lane, Lanes
from spinet.core.errors import UnavailableError

Answer = TypeVar("Answer")

_PROBE_SECONDS = 4


def lanes_of(request: Request) -> Lanes:
    lanes: Lanes = request.app.state.service.lanes
    return lanes


async def in_lane(
    request: Request, lane: Lane, work: Callable[[], Answer], most_waiting: int | None = None
) -> Answer:
    """The request's body must have been read."""
    errand = lane.submit(request.scope["owner"], work, most_waiting)
    answer = asyncio.ensure_future(_result_of(errand))
    leaving = asyncio.ensure_future(_until_gone(request))
    try:
        await asyncio.wait([answer, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not answer.done():
            raise ClientDisconnect
        return answer.result()
    finally:
        errand.stop()
        answer.cancel()
        leaving.cancel()


async def heavy(request: Request, work: Callable[[], Answer]) -> Answer:
    most = workspace_of(request).limits.max_waiting_answers
    return await in_lane(request, lanes_of(request).heavy_answers, work, most)


async def quick_or_heavy(request: Request, ask: Callable[[], Answer | Heavy[Answer]]) -> Answer:
    answer = await in_turn(request, ask)
    return await heavy(request, answer.work) if isinstance(answer, Heavy) else answer


async def heavy_pieces(request: Request, pieces: Iterator[str]) -> AsyncIterator[str]:
    """For an answer that has been admitted. Each piece waits for its owner's turn."""
    lane, owner = lanes_of(request).heavy_answers, request.scope["owner"]
    while (piece := await _result_of(lane.submit(owner, partial(next, pieces, None)))) is not None:
        yield piece


async def probe(request: Request, look: Callable[[], Answer]) -> Answer:
    """A look at the database, for a monitor that needs its answer soon."""
    try:
        errand = lanes_of(request).probes.submit("", look)
        return await asyncio.wait_for(_result_of(errand), _PROBE_SECONDS)
    except TimeoutError:
        raise UnavailableError(
            f"The database has not answered for {_PROBE_SECONDS} seconds. Try again, and tell the "
            "operator if it lasts."
        ) from None


async def _result_of(errand: Errand[Answer]) -> Answer:
    try:
        return await asyncio.wrap_future(errand.future)
    finally:
        errand.stop()


async def _until_gone(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
