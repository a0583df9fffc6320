"""Take a network or a classifier to another server."""

from functools import partial
from typing import Annotated, Any

from fastapi import Query, Request, Response

from app.api.files import BINARY_SCHEMA, file_route, heavy_file
from app.api.problems import declared
from app.api.receiving import receive_upload
from app.api.routing import IdempotencyKey, TheWorkspace, address_of, new_router
from app.api.waiting import in_lane, lanes_of
from app.jobs.classifiers import CLASSIFIER, Classifier
from app.jobs.networks import NETWORK, Network
from app.service.scratch import scratch_file
from spinet.data.readers import ReadOptions

_BODIES = {
    "application/octet-stream": {"schema": BINARY_SCHEMA},
    "multipart/form-data": {
        "schema": {"type": "object", "properties": {"file": BINARY_SCHEMA}, "required": ["file"]}
    },
}

_import = new_router("import")
_networks, _classifiers = new_router(NETWORK.collection), new_router(CLASSIFIER.collection)


@_import.post(
    "",
    status_code=201,
    response_model=Network | Classifier,
    responses=declared(409, 413),
    openapi_extra={"requestBody": {"required": True, "content": _BODIES}},
)
async def import_model(
    workspace: TheWorkspace,
    request: Request,
    response: Response,
    idempotency_key: IdempotencyKey = None,
) -> Any:
    """Store the network or the classifier from a file that `/export` gave."""
    with scratch_file() as path:
        await receive_upload(request, path, ReadOptions(), None, workspace.limits)
        add = partial(workspace.transfer.import_, path, idempotency_key)
        kind, stored = await in_lane(request, lanes_of(request).uploads, add)
    response.headers["Location"] = address_of(request, f"/v1/{kind.collection}/{stored.id}")
    return stored


@_networks.get("/{id}/export", **file_route("spinet"))
async def export_network(request: Request, workspace: TheWorkspace, id: str) -> Response:
    """One file, which `POST /v1/import` takes."""
    write = partial(workspace.transfer.export, NETWORK, id)
    return await heavy_file(request, "spinet", NETWORK.name, write)


@_classifiers.get("/{id}/export", **file_route("spinet"))
async def export_classifier(
    request: Request,
    workspace: TheWorkspace,
    id: str,
    with_rows: Annotated[
        bool, Query(description="Adds the training rows, which some methods cannot do without.")
    ] = False,
) -> Response:
    """One file, which `POST /v1/import` takes. By default it holds no training row."""
    write = partial(workspace.transfer.export, CLASSIFIER, id, with_rows=with_rows)
    return await heavy_file(request, "spinet", CLASSIFIER.name, write)


routers = [_import, _networks, _classifiers]
