"""List, get, rename and delete, which are the same for every type of object."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from pydantic import Field

from app.api.csv_answers import as_asked
from app.api.files import file_content
from app.api.problems import declared
from app.api.routing import Paging, PagingByNetwork, TheWorkspace
from app.jobs.objects import ObjectType
from app.service.catalogue import Page
from spinet.core import schema
from spinet.core.schema import example
from spinet.networks.editing import Text
from spinet.output.presentation import Presentation

_Cascade = Annotated[
    bool,
    Query(
        description="Also deletes the networks that need it, and their results, or else nothing."
    ),
]


class Renaming(schema.Request):
    model_config = example(name="Wave 1")

    name: Text | None = Field(description="For lists. null takes it away.")


def add_collection_routes(router: APIRouter, kind: ObjectType[Any]) -> None:
    page_of: Any = Page

    def list_all(workspace: TheWorkspace, paging: Paging) -> Any:
        return workspace.catalogue.page(kind, paging.limit, paging.cursor)

    def list_by_network(workspace: TheWorkspace, paging: PagingByNetwork) -> Any:
        return workspace.catalogue.page(kind, paging.limit, paging.cursor, paging.network_id)

    router.add_api_route(
        "",
        list_by_network if kind.network_fields else list_all,
        name=f"list_{kind.collection.replace('-', '_')}",
        response_model=page_of[kind.summary],
    )

    @router.delete("/{id}", name=f"delete_{kind.name}", status_code=204, responses=declared(409))
    def delete(workspace: TheWorkspace, id: str, cascade: _Cascade = False) -> None:
        workspace.catalogue.delete(kind, id, cascade=cascade)


def add_rename_route(router: APIRouter, kind: ObjectType[Any]) -> None:
    @router.patch(
        "/{id}", name=f"rename_{kind.name}", response_model=kind.view, responses=declared(413, 415)
    )
    def rename(workspace: TheWorkspace, id: str, body: Renaming) -> Any:
        return workspace.catalogue.revise(kind, id, lambda _: {"name": body.name or None})


def add_result_routes(
    router: APIRouter, kind: ObjectType[Any], presentation: Presentation[Any]
) -> None:
    add_rename_route(router, kind)

    @router.get(
        "/{id}", name=f"get_{kind.name}", response_model=kind.view, responses=file_content("csv")
    )
    def get(workspace: TheWorkspace, id: str, request: Request) -> Any:
        return as_asked(request, presentation, workspace.publishing.result(kind, id))
