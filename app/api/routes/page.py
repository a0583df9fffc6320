"""The web page: static files that use `/v1` like any other client."""

from pathlib import Path

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse

router = APIRouter(include_in_schema=False)

_FOLDER = Path(__file__).parents[2] / "web"
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".svg": "image/svg+xml",
    ".csv": "text/csv",
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Cache-Control": "no-cache",
    "Referrer-Policy": "no-referrer",
}
# Only what is listed here can be served, so no path leads out of the folder.
_FILES = {
    path.relative_to(_FOLDER).as_posix(): path
    for path in _FOLDER.rglob("*")
    if path.suffix in _MEDIA_TYPES
}
if not (_FOLDER / "examples").is_dir():  # a checkout, and not the wheel
    _FILES |= {f"examples/{path.name}": path for path in _FOLDER.parents[1].glob("examples/*.csv")}


@router.get("/")
async def index() -> FileResponse:
    return await asset("index.html")


@router.get("/web/{name:path}")
async def asset(name: str) -> FileResponse:
    if name not in _FILES:
        raise HTTPException(404)
    return FileResponse(
        _FILES[name], headers=_HEADERS, media_type=_MEDIA_TYPES[_FILES[name].suffix]
    )
