"""Answers that are files: figures, reports and exports."""

from collections.abc import Callable
from typing import Any, get_args

from fastapi import Request, Response

from app.api.problems import declared
from app.api.waiting import heavy
from spinet.core.drawing.canvas import ImageFormat

IMAGE_FORMATS: tuple[ImageFormat, ...] = get_args(ImageFormat)
MEDIA_TYPES = {
    "svg": "image/svg+xml",
    "png": "image/png",
    "pdf": "application/pdf",
    "html": "text/html",
    "graphml": "application/graphml+xml",
    "csv": "text/csv",
    "spinet": "application/octet-stream",
}

# These files hold users' text. It is escaped, and were it not, it still could not run.
_INERT = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def file_response(form: str, content: bytes | str, name: str) -> Response:
    """`name` is ours, and never a user's."""
    place = "attachment" if form == "pdf" else "inline"  # the policy would stop a PDF viewer
    headers = {
        "Content-Security-Policy": _INERT,
        "Content-Disposition": f'{place}; filename="{name}.{form}"',
    }
    return Response(content, headers=headers, media_type=MEDIA_TYPES[form])


async def heavy_file(
    request: Request, form: str, name: str, make: Callable[[], bytes | str]
) -> Response:
    return file_response(form, await heavy(request, make), name)


def file_content(*forms: str) -> dict[int | str, dict[str, Any]]:
    """A route's `responses`, for OpenAPI."""
    return {200: {"content": {MEDIA_TYPES[form]: {"schema": {"type": "string"}} for form in forms}}}


def file_route(form: str) -> dict[str, Any]:
    return {"response_class": Response, "responses": file_content(form) | declared(429)}
