"""The file that a dataset was read from. It passes through in pieces, and goes with its dataset."""

from functools import partial
from itertools import count
from pathlib import Path

import sqlalchemy as sa

from app.store.objects import CHUNK_BYTES
from app.store.schema import file_chunks


def insert(connection: sa.Connection, object_id: str, path: Path) -> None:
    with path.open("rb") as file:
        for number, data in enumerate(iter(partial(file.read, CHUNK_BYTES), b"")):
            row = {"object_id": object_id, "number": number, "data": data}
            connection.execute(file_chunks.insert(), row)


def copy_to(connection: sa.Connection, object_id: str, path: Path) -> bool:
    """Write out the object's file. Return False if it has none."""
    query = sa.select(file_chunks.c.data).where(file_chunks.c.object_id == object_id)
    with path.open("wb") as file:
        for number in count():
            data = connection.scalar(query.where(file_chunks.c.number == number))
            if data is None:
                break
            file.write(data)
    return number > 0
