"""Receive an upload onto disk, whether it comes as a form, as a raw file or as JSON."""

import shutil
from collections.abc import AsyncGenerator
from dataclasses import replace
from pathlib import Path
from typing import cast

from fastapi import Request
from starlette.datastructures import FormData, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from app.api.bodies import bounded_stream, media_type
from app.api.turns import in_turn
from app.service.parsing import Upload
from spinet.core.errors import InvalidInputError, TooLargeError, listing, pointer_to
from spinet.core.limits import Limits
from spinet.data.readers import ReadOptions

_FORM_FIELDS = ("file", "name", "labels_file")
_HOW = "as in `curl -F file=@data.csv`"


async def receive_upload(
    request: Request, path: Path, options: ReadOptions, name: str | None, limits: Limits
) -> Upload:
    stream = bounded_stream(request, limits, "max_upload_bytes")
    upload = Upload(path, options, name)
    if media_type(request) != "multipart/form-data":
        with path.open("wb") as file:
            async for piece in stream:
                file.write(piece)
        is_json = media_type(request) == "application/json" and options.format is None
        return replace(upload, is_json_body=is_json)

    try:
        parser = MultiPartParser(
            request.headers, cast(AsyncGenerator[bytes, None], stream), max_files=8
        )
        form = await parser.parse()
    except TooLargeError:
        raise
    except (MultiPartException, ValueError, LookupError) as error:
        raise InvalidInputError(f"The form cannot be read ({error}). Send it {_HOW}.") from None
    try:
        return await in_turn(request, _from_form, form, upload, limits)
    finally:
        await form.close()


def _from_form(form: FormData, upload: Upload, limits: Limits) -> Upload:
    if unknown := [field for field in form if field not in _FORM_FIELDS]:
        raise InvalidInputError(
            f"Unknown form field {listing(unknown)}. A form has file, name and labels_file, and "
            "options go in the query, as in ?delimiter=tab.",
            pointer_to(unknown[0]),
        )
    if repeated := [field for field in form if len(form.getlist(field)) > 1]:
        message = f"The form has {listing(repeated)} twice. Post one dataset at a time."
        raise InvalidInputError(message, pointer_to(repeated[0]))
    file, name, labels = (form.get(field) for field in _FORM_FIELDS)
    if not isinstance(file, UploadFile):
        raise InvalidInputError(f"The form needs a file in the field `file`, {_HOW}.", "/file")
    if isinstance(name, UploadFile):
        raise InvalidInputError("name must be text, not a file.", "/name")
    if isinstance(labels, UploadFile):
        limits.check("max_request_bytes", labels.size or 0, "The labels file has {} bytes")
    label_list = labels.file.read() if isinstance(labels, UploadFile) else (labels or "").encode()

    with upload.path.open("wb") as target:
        shutil.copyfileobj(file.file, target)
    return replace(
        upload, name=name or upload.name, file_name=file.filename, label_list=label_list or None
    )
