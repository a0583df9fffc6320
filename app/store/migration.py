"""Bring the schema up to date, or say why that cannot be done."""

import threading
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from app.store import postgres
from app.store.schema import metadata
from spinet.core.errors import ConflictError, SpinetError, UnavailableError, listing

_ALEMBIC = threading.Lock()  # it keeps its context in globals
_IN_EVERY_RELEASE = {"alembic_version", "objects", "chunks", "jobs", "object_needs", "job_needs"}


def migrate(engine: sa.Engine) -> None:
    """Safe to call from many processes at once: they take turns."""
    try:
        with _ALEMBIC, engine.begin() as connection:
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                postgres.lock_for_migration(connection)
            _refuse_foreign_tables(connection)
            command.upgrade(alembic_config(connection), "head")
    except CommandError as error:
        message = f"The database is from a later release of Spinet. Upgrade. ({error})"
        raise ConflictError(message) from None
    except sa.exc.DBAPIError as error:
        raise _explained(error) from None


def alembic_config(connection: sa.Connection) -> Config:
    in_wheel = Path(__file__).with_name("migrations")
    scripts = in_wheel if in_wheel.is_dir() else Path(__file__).parents[2] / "alembic"
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    return config


def _refuse_foreign_tables(connection: sa.Connection) -> None:
    found = set(sa.inspect(connection).get_table_names())
    taken = found & {"alembic_version", *metadata.tables}
    if taken and not found >= _IN_EVERY_RELEASE:
        raise ConflictError(
            f"This database belongs to another program, which has made {listing(sorted(taken))} "
            "in it. Nothing was changed. Set SPINET_DATABASE_URL to a database of Spinet's own."
        )


def _explained(error: sa.exc.DBAPIError) -> SpinetError:
    reason = str(error.orig).strip().partition("\n")[0]
    if postgres.lacks_rights(error.orig):
        return UnavailableError(
            f"The database's user lacks rights on the schema or its tables ({reason}). Make it "
            "their owner, or as their owner run GRANT USAGE, CREATE ON SCHEMA public TO that user."
        )
    if postgres.is_read_only(error.orig):
        return UnavailableError(
            "The database is read-only, so its tables cannot be brought up to date. It may be "
            "full, or a replica."
        )
    return UnavailableError(f"The database cannot be opened ({reason}). Check SPINET_DATABASE_URL.")
