"""Lists, newest first. A cursor is a position, so inserts and deletes never shift a page."""

from typing import Any

import sqlalchemy as sa

from app.store.schema import Row


def page(
    connection: sa.Connection, query: sa.Select[*tuple[Any, ...]], limit: int, cursor: str | None
) -> tuple[list[Row], str | None]:
    position = query.selected_columns.position
    if cursor is not None:
        query = query.where(position < sa.literal(int(cursor), sa.BigInteger))
    rows = list(connection.execute(query.order_by(position.desc()).limit(limit + 1)))
    return rows[:limit], str(rows[limit - 1].position) if len(rows) > limit else None
