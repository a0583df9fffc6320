"""Request bodies: bounded in size, and as JSON read strictly."""

from collections.abc import AsyncIterator, Callable
from typing import Any

from fastapi import Request
from starlette.datastructures import MutableHeaders

from app.api.turns import in_turn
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


async def parsed_by(
    parse: Callable[[Request, bytes], Any], request: Request, limits: Limits
) -> Request:
    """The same request, with its body read and parsed."""
    strict = _ParsedRequest(request.scope, request.receive)
    strict.raw = b"".join(
        [part async for part in bounded_stream(request, limits, "max_request_bytes")]
    )
    if strict.raw:
        strict.parsed = await in_turn(request, parse, request, strict.raw)
        # FastAPI takes what was parsed only under this type.
        MutableHeaders(scope=strict.scope)["content-type"] = "application/json"
    return strict


def strict_json(raw: bytes, limits: Limits) -> Any:
    size = check_json_size(raw, limits)
    limits.check("max_columns", size.most_keys, "An object in the body has {} fields")
    what = "The body has so many short rows that it takes {} times its size in memory"
    limits.check("max_json_growth", size.growth, what, "Send fewer at a time")
    try:
        return parse_json(raw.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InvalidInputError("The body is not UTF-8. Send JSON in that encoding.") from None
