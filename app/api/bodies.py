"""Request bodies: bounded in size, and as JSON read strictly."""

from collections.abc import AsyncIterator
from typing import Any

from fastapi import HTTPException, Request
from fastapi.concurrency import run_in_threadpool

from spinet.core.errors import InvalidInputError
from spinet.core.limits import Limits
from spinet.data.readers.strict_json import check_json_size, parse_json


def media_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


async def bounded_stream(request: Request, limits: Limits, limit: str) -> AsyncIterator[bytes]:
    """The body, refused as soon as it is known to be over the named limit."""
    announced, size = request.headers.get("content-length", ""), 0
    if announced.isdecimal():
        limits.check(limit, int(announced), "The request has {} bytes")
    async for piece in request.stream():
        size += len(piece)
        limits.check(limit, size, "The request has at least {} bytes")
        yield piece


class _ParsedRequest(Request):
    raw: bytes
    parsed: Any = None

    async def body(self) -> bytes:
        return self.raw

    async def json(self) -> Any:
        return self.parsed


async def with_json(request: Request, limits: Limits) -> Request:
    """The same request, with its body read and parsed."""
    strict = _ParsedRequest(request.scope, request.receive)
    strict.raw = b"".join(
        [part async for part in bounded_stream(request, limits, "max_request_bytes")]
    )
    if not strict.raw:
        return strict
    if media_type(request) != "application/json":
        raise HTTPException(415, "Send the body as JSON, with `Content-Type: application/json`.")
    strict.parsed = await run_in_threadpool(_parse, strict.raw, limits)
    return strict


def _parse(raw: bytes, limits: Limits) -> Any:
    check_json_size(raw, limits)
    try:
        return parse_json(raw.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InvalidInputError("The body is not UTF-8. Send JSON in that encoding.") from None
