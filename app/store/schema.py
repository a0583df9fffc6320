"""The tables. A change here needs a migration in `alembic/versions`; a test compares the two."""

import secrets
from typing import Any, TypeAlias

import sqlalchemy as sa

Row: TypeAlias = sa.Row[*tuple[Any, ...]]

metadata = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)

_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_ID = sa.String(32)
_NAME = _DIGEST = sa.String(64)
_TIME = sa.Double[float]()  # seconds since 1970, by the database's clock

# Datasets, networks, classifiers and so on: a new kind needs no migration.
objects = sa.Table(
    "objects",
    metadata,
    sa.Column("position", _SERIAL, primary_key=True),
    sa.Column("id", _ID, nullable=False, unique=True),
    sa.Column("owner", _NAME, nullable=False),
    sa.Column("kind", _NAME, nullable=False),
    sa.Column("created_at", _TIME, nullable=False),
    sa.Column("summary", sa.JSON, nullable=False),
    sa.Column("view", sa.JSON, nullable=False),
    sa.Column("revision", sa.Integer, nullable=False, server_default="0"),  # of the view
    sa.Index(None, "owner", "kind", "position"),
    sqlite_autoincrement=True,
)

# An object's archive, in pieces, since both databases end a value at 1 GB.
chunks = sa.Table(
    "chunks",
    metadata,
    sa.Column("object_id", sa.ForeignKey(objects.c.id, ondelete="CASCADE"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

# The file that a dataset was read from, in the same way. Some datasets have none.
file_chunks = sa.Table(
    "file_chunks",
    metadata,
    sa.Column("object_id", sa.ForeignKey(objects.c.id, ondelete="CASCADE"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

# An object that was made as a part of another, such as a group's network in a comparison. Lists
# leave it out, and it is deleted with that other one, or with anything that it needs.
object_parts = sa.Table(
    "object_parts",
    metadata,
    sa.Column("part_id", sa.ForeignKey(objects.c.id, ondelete="CASCADE"), primary_key=True),
    sa.Column("whole_id", _ID, nullable=False, index=True),
)

jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("position", _SERIAL, primary_key=True),
    sa.Column("id", _ID, nullable=False, unique=True),
    sa.Column("owner", _NAME, nullable=False),
    sa.Column("kind", _NAME, nullable=False),
    sa.Column("parameters", sa.JSON, nullable=False),
    sa.Column("key_digest", _DIGEST, unique=True),  # of the owner and the Idempotency-Key
    sa.Column("request_digest", _DIGEST),
    sa.Column("state", sa.String(16), nullable=False),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("handed_back", sa.Integer, nullable=False),  # attempts that ended in a clean shutdown
    sa.Column("lease_ends_at", _TIME),
    sa.Column("done", sa.Integer, nullable=False),
    sa.Column("total", sa.Integer, nullable=False),
    sa.Column("result_id", _ID),
    sa.Column("error", sa.JSON(none_as_null=True)),
    sa.Column("created_at", _TIME, nullable=False),
    sa.Column("started_at", _TIME),
    sa.Column("finished_at", _TIME),
    sa.Index(None, "state", "position"),
    sa.Index(None, "owner", "position"),
    sa.Index("ix_jobs_turns", "owner", "started_at"),
    sqlite_autoincrement=True,
)

# As with the needs below, the foreign key refuses to delete what a name points to.
aliases = sa.Table(
    "aliases",
    metadata,
    sa.Column("position", _SERIAL, primary_key=True),
    sa.Column("owner", _NAME, nullable=False),
    sa.Column("name", _NAME, nullable=False),
    sa.Column("object_id", sa.ForeignKey(objects.c.id), nullable=False, index=True),
    sa.UniqueConstraint("owner", "name"),
    sqlite_autoincrement=True,
)

alias_history = sa.Table(
    "alias_history",
    metadata,
    sa.Column("position", _SERIAL, primary_key=True),
    sa.Column("alias", sa.ForeignKey(aliases.c.position, ondelete="CASCADE"), nullable=False),
    sa.Column("object_id", _ID, nullable=False),  # which may have been deleted since
    sa.Column("set_at", _TIME, nullable=False),
    sa.Index(None, "alias", "position"),
    sqlite_autoincrement=True,
)


def _needs(name: str, holders: sa.Table) -> sa.Table:
    """The foreign key on `object_id` is what refuses a delete, so no race can slip past it."""
    return sa.Table(
        name,
        metadata,
        sa.Column("holder_id", sa.ForeignKey(holders.c.id, ondelete="CASCADE"), primary_key=True),
        sa.Column("object_id", sa.ForeignKey(objects.c.id), primary_key=True, index=True),
    )


object_needs = _needs("object_needs", objects)
job_needs = _needs("job_needs", jobs)  # until the job ends


def new_id() -> str:
    return secrets.token_hex(8)


def could_be_id(text: str) -> bool:
    """Postgres raises an error at some text, such as NUL, where the answer is just "not found"."""
    return text.isascii() and text.isalnum()
