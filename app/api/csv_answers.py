"""CSV for clients that ask for it, in which users' text stays text in a spreadsheet."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from fastapi import Request
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from app.api.files import file_content
from app.api.problems import declared

JSON_OR_CSV: dict[int | str, dict[str, Any]] = {
    **file_content("csv"),
    **declared(413, 415),
}

_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r]")
_NEEDS_QUOTES = re.compile(r'[,;"\t\r\n]')
_QUALITY = re.compile(r";\s*q=([01](?:\.[0-9]*)?)")


def wants_csv(request: Request) -> bool:
    qualities = {}
    for choice in request.headers.get("accept", "").lower().split(","):
        quality = _QUALITY.search(choice)
        qualities[choice.partition(";")[0].strip()] = float(quality[1]) if quality else 1.0
    return qualities.get("text/csv", 0) > qualities.get("application/json", 0)


def csv_response(
    header: Sequence[str], rows: Iterable[Sequence[object]], headers: dict[str, str] | None = None
) -> StreamingResponse:
    return StreamingResponse(_pieces(header, iter(rows)), media_type="text/csv", headers=headers)


def csv_of_models(models: Sequence[BaseModel]) -> StreamingResponse:
    """A row for each, with its id first. A null is an empty cell."""
    fields = sorted(type(models[0]).model_fields, key=lambda field: field != "id")
    rows = ([getattr(model, field) for field in fields] for model in models)
    return csv_response(fields, (["" if cell is None else cell for cell in row] for row in rows))


def _pieces(header: Sequence[str], rows: Iterator[Sequence[object]]) -> Iterator[str]:
    # Without the byte order mark, Excel takes UTF-8 for the local code page.
    yield ("" if all(map(str.isascii, header)) else "\ufeff") + _line(header)
    while batch := list(islice(rows, 1000)):
        yield "".join(map(_line, batch))


def _line(cells: Sequence[object]) -> str:
    return ",".join(_text(cell) if isinstance(cell, str) else str(cell) for cell in cells) + "\r\n"


def _text(text: str) -> str:
    if _FORMULA.match(text):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
