"""What every route of the API shares: strict, bounded input, and its owner's workspace."""

from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from pydantic import BaseModel, Field

from app.api.problems import declared
from app.errors import InvalidInputError, listing, pointer_to
from app.readers.strict_json import check_json_size, parse_json
from app.service.service import Workspace
from app.settings import Limits

_SMALL_BYTES = 1 << 16  # parsed on the event loop, which is quicker than a hop to a thread


def workspace_of(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.workspaces[request.scope["owner"]]
    return workspace


async def _workspace(request: Request) -> Workspace:
    return workspace_of(request)


TheWorkspace = Annotated[Workspace, Depends(_workspace)]


class _Paging(BaseModel):
    limit: int = Field(50, ge=1, le=1000)
    cursor: str | None = Field(None, pattern="^[0-9]{1,18}$", description="A page's `next_cursor`.")


class _PagingByNetwork(_Paging):
    network_id: str | None = Field(None, description="Lists only those about this network.")


Paging = Annotated[_Paging, Query()]
PagingByNetwork = Annotated[_PagingByNetwork, Query()]


def name_of(route: APIRoute) -> str:
    """Its operation's id in OpenAPI."""
    return route.name


def new_router(collection: str, prefix: str | None = None) -> APIRouter:
    return APIRouter(
        prefix=prefix or f"/v1/{collection}",
        tags=[collection],
        route_class=_StrictRoute,
        generate_unique_id_function=name_of,
        responses=declared(401, 403, 404, 422, 503),
    )


def as_json(answer: BaseModel) -> Response:
    """For the busiest routes: FastAPI would validate the answer once more."""
    return Response(answer.model_dump_json(), media_type="application/json")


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
    parsed: Any

    async def body(self) -> bytes:
        return self.raw

    async def json(self) -> Any:
        return self.parsed


class _StrictRoute(APIRoute):
    """FastAPI alone ignores unknown query fields, reads bodies of any size, and lets NaN in."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_strictly(request: Request) -> Response:
            if request.query_params:
                self._refuse_unknown_query(request)
            return await handle(await _with_json(request) if self.body_field else request)

        return handle_strictly

    def _refuse_unknown_query(self, request: Request) -> None:
        operation = request.app.openapi()["paths"][self.path_format][request.method.lower()]
        known = [
            field["name"] for field in operation.get("parameters", []) if field["in"] == "query"
        ]
        if unknown := [name for name in request.query_params if name not in known]:
            takes = f"This route takes {listing(known, 20)}." if known else "This route takes none."
            message = f"Unknown query field {listing(unknown)}. {takes}"
            raise InvalidInputError(message, pointer_to(unknown[0]))


async def _with_json(request: Request) -> Request:
    limits = workspace_of(request).limits
    strict = _ParsedRequest(request.scope, request.receive)
    strict.raw = b"".join(
        [part async for part in bounded_stream(request, limits, "max_request_bytes")]
    )
    if not strict.raw:
        return strict
    if media_type(request) != "application/json":
        raise HTTPException(415, "Send the body as JSON, with `Content-Type: application/json`.")
    if len(strict.raw) < _SMALL_BYTES:
        strict.parsed = _parse(strict.raw, limits)
    else:
        strict.parsed = await run_in_threadpool(_parse, strict.raw, limits)
    return strict


def _parse(raw: bytes, limits: Limits) -> Any:
    check_json_size(raw, limits)
    try:
        return parse_json(raw.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InvalidInputError("The body is not UTF-8. Send JSON in that encoding.") from None
