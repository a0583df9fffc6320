"""Store, fetch, list and delete objects of any type."""

from datetime import UTC, datetime
from typing import Any, Generic, TypeVar

import sqlalchemy as sa
from pydantic import BaseModel

from app.kinds.base import NewObject, ObjectType, Stored, View, example
from app.kinds.registry import OBJECT_TYPES
from app.service.cache import ModelCache
from app.store import objects
from app.store.database import Database
from app.store.objects import OwnerAndKind
from app.store.schema import Row, new_id
from spinet.core.errors import ConflictError, NotFoundError, listing, quoted

Item = TypeVar("Item")


class Page(BaseModel, Generic[Item]):
    model_config = example(items=[], next_cursor=None)

    items: list[Item]
    next_cursor: str | None


class Catalogue:
    """One owner's objects."""

    def __init__(self, database: Database, cache: ModelCache, owner: str) -> None:
        self._database = database
        self._cache = cache
        self._owner = owner

    def add(self, product: NewObject) -> Stored:
        object_id = new_id()
        with self._database.transaction() as connection:
            insert_product(connection, self._owner, object_id, product)
            row = objects.get(connection, self._scope(product.kind), object_id)
        assert row
        return _validated(OBJECT_TYPES[product.kind].view, row)

    def get(self, kind: ObjectType[View], object_id: str) -> View:
        with self._database.transaction() as connection:
            row = objects.get(connection, self._scope(kind.name), object_id)
        if row is None:
            raise _not_found(kind, object_id)
        return _validated(kind.view, row)

    def load(self, kind: ObjectType[Any], object_id: str, pointer: str | None = None) -> Any:
        """The table or model itself. `pointer` is the request's field that named it, if one did."""
        key = self._scope(kind.name), object_id
        with self._database.transaction() as connection:
            if not objects.exists(connection, *key):  # another server may have deleted it
                self._cache.forget(key)
                raise _not_found(kind, object_id, pointer)
        with self._cache.turn_at(key):
            if (value := self._cache.confirm(key)) is None:
                with self._database.transaction() as connection:
                    payload = objects.payload(connection, object_id)
                if not payload:
                    raise _not_found(kind, object_id, pointer)
                self._cache.keep(key, value := kind.load(payload), len(payload))
        return value

    def at_hand(self, kind: ObjectType[Any], object_id: str) -> Any:
        """What `load` gave within the last second, or else None. This never waits."""
        return self._cache.fresh((self._scope(kind.name), object_id))

    def payload(self, kind: ObjectType[Any], object_id: str) -> bytes:
        with self._database.transaction() as connection:
            exists = objects.exists(connection, self._scope(kind.name), object_id)
            if not exists or not (payload := objects.payload(connection, object_id)):
                raise _not_found(kind, object_id)
        return payload

    def page(
        self, kind: ObjectType[Any], limit: int, cursor: str | None, network_id: str | None = None
    ) -> Page[Any]:
        about = {} if network_id is None else dict.fromkeys(kind.network_fields, network_id)
        with self._database.transaction() as connection:
            rows, next_cursor = objects.list_page(
                connection, self._scope(kind.name), limit, cursor, about
            )
        return Page(items=[_validated(kind.summary, row) for row in rows], next_cursor=next_cursor)

    def delete(self, kind: ObjectType[Any], object_id: str) -> None:
        try:
            with self._database.transaction() as connection:
                if not objects.delete(connection, self._scope(kind.name), object_id):
                    raise _not_found(kind, object_id)
        except sa.exc.IntegrityError:
            with self._database.transaction() as connection:
                holders = objects.holders(connection, object_id)
            raise ConflictError(
                f"This {kind.noun} is needed by {listing(holders)}. Delete or cancel those first."
            ) from None
        self._cache.forget((self._scope(kind.name), object_id))

    def _scope(self, kind: str) -> OwnerAndKind:
        return OwnerAndKind(self._owner, kind)


def insert_product(
    connection: sa.Connection, owner: str, object_id: str, product: NewObject
) -> None:
    ids = {field: new_id() for field in product.companions}
    for field, companion in product.companions.items():
        insert_product(connection, owner, ids[field], companion)
    objects.insert(
        connection,
        object_id,
        OwnerAndKind(owner, product.kind),
        product.view | ids,
        product.summary | ids,
        product.payload,
        product.needs,
    )


def _validated(model: type[View], row: Row) -> View:
    created_at = datetime.fromtimestamp(row.created_at, UTC)
    return model.model_validate({"id": row.id, "created_at": created_at, **row.fields})


def _not_found(kind: ObjectType[Any], object_id: str, pointer: str | None = None) -> NotFoundError:
    message = f"There is no {kind.noun} {quoted(object_id)}. GET /v1/{kind.collection} lists them."
    return NotFoundError(message, pointer)
