"""CSV for clients that ask for it."""

import re
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from typing import Any

from fastapi import Request
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from app.api.files import file_content
from app.api.problems import declared
from app.api.turns import in_turn
from app.api.waiting import quick_or_heavy
from spinet.core.notices import Notice
from spinet.output.csv_text import frame_as_csv
from spinet.output.presentation import Presentation

JSON_OR_CSV: dict[int | str, dict[str, Any]] = {
    **file_content("csv"),
    **declared(413, 415, 429),
}
HEAVY_JSON_OR_CSV: dict[int | str, dict[str, Any]] = file_content("csv") | declared(429)

_QUALITY = re.compile(r";\s*q=([01](?:\.[0-9]*)?)")


def wants_csv(request: Request) -> bool:
    qualities = {}
    for choice in request.headers.get("accept", "").lower().split(","):
        quality = _QUALITY.search(choice)
        qualities[choice.partition(";")[0].strip()] = float(quality[1]) if quality else 1.0
    return qualities.get("text/csv", 0) > qualities.get("application/json", 0)


def as_asked(request: Request, presentation: Presentation[Any], result: BaseModel) -> Any:
    if not wants_csv(request):
        return result
    seed = getattr(result, "seed", None)
    headers = {} if seed is None else {"Spinet-Seed": str(seed)}
    headers |= naming_notices(getattr(result, "notices", []))
    return csv_response(frame_as_csv(presentation.tabulate(result)), headers)


async def answer_as_asked(
    request: Request, presentation: Presentation[Any], ask: Callable[[], Any]
) -> Any:
    """`ask` gives the result, or the heavy work for it."""
    result = await quick_or_heavy(request, ask)
    if not wants_csv(request):
        return result
    return await in_turn(request, as_asked, request, presentation, result)


def csv_response(
    pieces: Iterator[str] | AsyncIterator[str], headers: dict[str, str] | None = None
) -> StreamingResponse:
    return StreamingResponse(pieces, media_type="text/csv", headers=headers)


def naming_notices(notices: Iterable[Notice]) -> dict[str, str]:
    """Put the notices' codes into a header, since a table has no place for them."""
    return {"Spinet-Notices": ", ".join(dict.fromkeys(notice.code for notice in notices))}
