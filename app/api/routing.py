"""What every route of the API shares: strict, bounded input, and its owner's workspace."""

from collections.abc import Callable, Coroutine
from inspect import iscoroutinefunction
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, HTTPException, Query, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel, Field, create_model

from app.api.bodies import media_type, parsed_by, strict_json
from app.api.problems import declared
from app.api.turns import turn_of
from app.service.service import Workspace
from spinet.core.errors import InvalidInputError, listing, pointer_to

_Handler = Callable[[Request], Coroutine[Any, Any, Response]]


def workspace_of(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.workspaces[request.scope["owner"]]
    return workspace


async def _workspace(request: Request) -> Workspace:
    """Asynchronous, or FastAPI would spend one of its threads on it."""
    return workspace_of(request)


TheWorkspace = Annotated[Workspace, Depends(_workspace)]
IdempotencyKey = Annotated[
    str | None, Header(min_length=1, description="A repeat of it returns what the first one made.")
]


class PageQuery(BaseModel):
    limit: int = Field(50, ge=1, le=1000)
    cursor: str | None = Field(None, pattern="^[0-9]{1,18}$", description="A page's `next_cursor`.")


class _PagingByNetwork(PageQuery):
    network_id: str | None = Field(None, description="Lists only those about this network.")


Paging = Annotated[PageQuery, Query()]
PagingByNetwork = Annotated[_PagingByNetwork, Query()]


def in_query(request: type[BaseModel]) -> Any:
    """The annotation for a request's fields in a query, where every value arrives as text."""
    lenient = create_model(request.__name__, __base__=request, __cls_kwargs__={"strict": False})
    return Annotated[lenient, Query()]


def name_of(route: APIRoute) -> str:
    """Give the route's operation id in OpenAPI."""
    return route.name


def address_of(request: Request, path: str) -> str:
    """Write a path as the client must, which differs behind a proxy."""
    return f"{request.scope['root_path']}{path}"


def new_router(
    collection: str, prefix: str | None = None, route_class: type[APIRoute] | None = None
) -> APIRouter:
    return APIRouter(
        prefix=prefix or f"/v1/{collection}",
        tags=[collection],
        route_class=route_class or StrictRoute,
        generate_unique_id_function=name_of,
        responses=declared(401, 403, 404, 422, 503),
    )


class StrictRoute(APIRoute):
    """FastAPI alone ignores unknown query fields, reads bodies of any size, and lets NaN in."""

    def get_route_handler(self) -> _Handler:
        handle = super().get_route_handler()

        async def handle_strictly(request: Request) -> Response:
            if request.scope["query_string"]:
                self._refuse_unknown_query(request)
            if self.body_field:
                request = await parsed_by(self.parse, request, workspace_of(request).limits)
            if iscoroutinefunction(self.endpoint):
                return await handle(request)
            async with turn_of(request):  # FastAPI runs a plain function on a thread.
                return await handle(request)

        return handle_strictly

    def parse(self, request: Request, raw: bytes) -> Any:
        if media_type(request) != "application/json":
            message = "Send the body as JSON, with `Content-Type: application/json`."
            raise HTTPException(415, message)
        return strict_json(raw, workspace_of(request).limits)

    def _refuse_unknown_query(self, request: Request) -> None:
        operation = request.app.openapi()["paths"][self.path_format][request.method.lower()]
        known = [
            field["name"] for field in operation.get("parameters", []) if field["in"] == "query"
        ]
        if unknown := [name for name in request.query_params if name not in known]:
            takes = f"This route takes {listing(known, 20)}." if known else "This route takes none."
            message = f"Unknown query field {listing(unknown)}. {takes}"
            raise InvalidInputError(message, pointer_to(unknown[0]))
