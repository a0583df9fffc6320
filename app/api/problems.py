"""Errors as RFC 9457 problems. This is the only place that gives an error its HTTP status."""

import json
import logging
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Scope

from app import logs
from spinet.core import errors
from spinet.core.errors import SpinetError
from spinet.core.schema import example
from spinet.core.validation import explain

MEDIA_TYPE = "application/problem+json"

_STATUSES = {
    errors.InvalidInputError.code: 422,
    errors.UnreadableFileError.code: 422,
    errors.TooMuchWorkError.code: 422,
    errors.TooLargeError.code: 413,
    errors.NotFoundError.code: 404,
    errors.ConflictError.code: 409,
    errors.UnauthorizedError.code: 401,
    errors.ForbiddenError.code: 403,
    errors.QueueFullError.code: 429,
    errors.OutOfTimeError.code: 422,
    errors.UnavailableError.code: 503,
}
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "5"},
    503: {"Retry-After": "1"},
}

log = logging.getLogger(__name__)


class FieldError(BaseModel):
    detail: str
    pointer: str


class Problem(BaseModel):
    model_config = example(
        type="urn:spinet:problem:invalid-input",
        title="Invalid input",
        status=422,
        detail="gama: Unknown field.",
        errors=[{"detail": "gama: Unknown field.", "pointer": "/gama"}],
    )

    type: str
    title: str
    status: int
    detail: str
    errors: list[FieldError] = []


def problem(
    code: str, message: str, pointer: str | None = None, status: int | None = None
) -> Problem:
    return Problem(
        type=f"urn:spinet:problem:{code}",
        title=code.replace("-", " ").capitalize(),
        status=status or _STATUSES.get(code, 500),
        detail=message,
        errors=[] if pointer is None else [FieldError(detail=message, pointer=pointer)],
    )


def declared(*statuses: int, also_as: Sequence[str] = ()) -> dict[int | str, dict[str, Any]]:
    """A route's `responses`, for OpenAPI."""
    schema = {"schema": {"$ref": "#/components/schemas/Problem"}}
    content = dict.fromkeys([MEDIA_TYPE, *also_as], schema)
    return {
        status: {"description": HTTPStatus(status).phrase, "content": content}
        for status in statuses
    }


def route_path(scope: Scope) -> str:
    """The path without a proxy's prefix."""
    path: str = scope["path"].removeprefix(scope["root_path"])
    return path


def response_to(error: Exception, scope: Scope) -> Response:
    if not isinstance(error, SpinetError):
        return _respond(problem("internal-error", "The server failed. Its log says why."), scope)
    if isinstance(error, errors.ComputationError):
        log.error("The work failed", extra=logs.fields(trace=error.trace))
    found = problem(error.code, _printable(str(error)), error.pointer and _printable(error.pointer))
    return _respond(found, scope, _HEADERS.get(found.status))


def install_handlers(app: FastAPI) -> None:
    @app.exception_handler(SpinetError)
    async def domain(request: Request, error: SpinetError) -> Response:
        return response_to(error, request.scope)

    @app.exception_handler(RequestValidationError)
    async def validation(request: Request, error: RequestValidationError) -> Response:
        fields = _field_errors(error.errors(), error.body)
        found = problem(
            errors.InvalidInputError.code, " ".join(field.detail for field in fields[:5])
        )
        return _respond(found.model_copy(update={"errors": fields}), request.scope)

    @app.exception_handler(HTTPException)
    async def protocol(request: Request, error: HTTPException) -> Response:
        phrase, detail = HTTPStatus(error.status_code).phrase, _printable(str(error.detail))
        if detail == phrase:
            detail = f"{phrase}: {request.method} {request.url.path}. /docs lists the routes."
        code = phrase.lower().replace(" ", "-")
        return _respond(
            problem(code, detail, status=error.status_code), request.scope, error.headers
        )

    @app.exception_handler(ClientDisconnect)
    async def disconnect(request: Request, error: ClientDisconnect) -> Response:
        return _respond(
            problem("bad-request", "The request broke off. Send it again.", status=400),
            request.scope,
        )


def _field_errors(found: Sequence[Any], body: Any) -> list[FieldError]:
    inside = [error | {"loc": error["loc"][1:]} for error in found]  # less "body" or "query"
    return [
        FieldError(detail=_printable(detail), pointer=_printable(pointer))
        for pointer, detail in explain(inside, body).items()
    ]


def _printable(text: str) -> str:
    """A request may hold half a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="backslashreplace").decode()


def _respond(found: Problem, scope: Scope, headers: Mapping[str, str] | None = None) -> Response:
    body, media_type = found.model_dump(exclude_defaults=True), MEDIA_TYPE
    if route_path(scope).startswith("/v2"):
        # Open Inference clients look for this field, and some only under this type.
        body["error"] = found.detail
        if MEDIA_TYPE not in Headers(scope=scope).get("accept", ""):
            media_type = "application/json"
    return Response(json.dumps(body, ensure_ascii=False), found.status, headers, media_type)
