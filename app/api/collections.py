"""List, get and delete, which are the same for every type of object."""

from typing import Any

from fastapi import APIRouter

from app.api.problems import declared
from app.api.routing import Paging, TheService
from app.kinds.base import ObjectType
from app.service.catalogue import Page


def add_collection_routes(router: APIRouter, kind: ObjectType, *, with_get: bool = True) -> None:
    page_of: Any = Page

    @router.get("", name=f"list_{kind.collection}", response_model=page_of[kind.summary])
    def list_all(service: TheService, paging: Paging) -> Any:
        return service.catalogue.page(kind, paging.limit, paging.cursor)

    @router.delete("/{id}", name=f"delete_{kind.name}", status_code=204, responses=declared(409))
    def delete(service: TheService, id: str) -> None:
        service.catalogue.delete(kind, id)

    if with_get:

        @router.get("/{id}", name=f"get_{kind.name}", response_model=kind.view)
        def get(service: TheService, id: str) -> Any:
            return service.catalogue.get(kind, id)
