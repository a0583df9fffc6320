"""Names that point to objects, and their histories."""

import re

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from app.store.database import now
from app.store.paging import page
from app.store.schema import Row, alias_history, aliases

NAME = "[A-Za-z0-9][A-Za-z0-9._-]{0,63}"


def could_be_name(text: str) -> bool:
    """Nothing that looks like an id can be one, so no name hides an object."""
    return bool(re.fullmatch(NAME, text)) and not re.fullmatch("[0-9a-f]{16}", text)


def point(connection: sa.Connection, owner: str, name: str, object_id: str) -> None:
    """Switch the name in one statement, whose lock also keeps the history in order.

    Raises `IntegrityError` if the object has gone.
    """
    dialect = sqlite if connection.dialect.name == "sqlite" else postgresql
    statement = dialect.insert(aliases).values(owner=owner, name=name, object_id=object_id)
    statement = statement.on_conflict_do_update(
        index_elements=["owner", "name"],
        set_={"object_id": object_id},
        where=aliases.c.object_id != object_id,
    )
    if changed := connection.scalar(statement.returning(aliases.c.position)):
        entry = {"alias": changed, "object_id": object_id, "set_at": now(connection)}
        connection.execute(alias_history.insert().values(entry))


def target(connection: sa.Connection, owner: str, name: str) -> str | None:
    found: str | None = connection.scalar(sa.select(aliases.c.object_id).where(_is(owner, name)))
    return found


def history(connection: sa.Connection, owner: str, name: str, limit: int) -> list[Row]:
    """The newest first, so it begins with the target. Empty if there is no such name."""
    query = sa.select(alias_history).join(aliases).where(_is(owner, name))
    return list(connection.execute(query.order_by(alias_history.c.position.desc()).limit(limit)))


def list_page(
    connection: sa.Connection, owner: str, limit: int, cursor: str | None
) -> tuple[list[Row], str | None]:
    return page(connection, sa.select(aliases).where(aliases.c.owner == owner), limit, cursor)


def delete(connection: sa.Connection, owner: str, name: str) -> bool:
    return connection.execute(aliases.delete().where(_is(owner, name))).rowcount > 0


def _is(owner: str, name: str) -> sa.ColumnElement[bool]:
    if not could_be_name(name):
        return sa.false()
    return (aliases.c.owner == owner) & (aliases.c.name == name)
