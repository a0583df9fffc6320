"""Connect, and bring the schema up to date."""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import psycopg
import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from spinet.core.errors import ConflictError, InvalidInputError, UnavailableError

_BUSY_SECONDS = 30
_POLL_SECONDS = 0.02
_CHANNEL = "spinet_jobs"
_MIGRATION_LOCK = 0x5350_494E_4554
_ALEMBIC = threading.Lock()  # it keeps its context in globals
_URL_FORMS = "Set SPINET_DATABASE_URL to sqlite:///path or postgresql://user:password@host/name."

log = logging.getLogger(__name__)


class Database:
    def __init__(self, url: str) -> None:
        self._engine = _create_engine(url)

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        try:
            with self._engine.begin() as connection:
                yield connection
        except (sa.exc.OperationalError, sa.exc.InterfaceError, sa.exc.TimeoutError) as error:
            log.warning("The database failed: %s", getattr(error, "orig", error))
            raise UnavailableError(
                "The database is down, busy or full. Try again, and tell the operator if it lasts."
            ) from error

    def migrate(self) -> None:
        """Safe to call from many processes at once: they take turns."""
        with _ALEMBIC, self.transaction() as connection:
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            try:
                command.upgrade(alembic_config(connection), "head")
            except CommandError as error:
                message = f"The database is from a later release of Spinet. Upgrade. ({error})"
                raise ConflictError(message) from None

    def watch(self, wake: Callable[[], None], stopping: threading.Event) -> None:
        """Until `stopping`, call `wake` when another process may have added a job."""
        while not stopping.is_set():
            try:
                with closing(self._engine.raw_connection()) as pooled:
                    connection = pooled.driver_connection
                    pooled.detach()  # its settings must not reach other users of the pool
                    follow = _poll if isinstance(connection, sqlite3.Connection) else _listen
                    follow(connection, wake, stopping)
            except (sa.exc.SQLAlchemyError, psycopg.Error, sqlite3.Error):
                stopping.wait(1)  # workers also look by themselves, and report the outage

    def close(self) -> None:
        self._engine.dispose()


def announce(connection: sa.Connection) -> None:
    """Wake those who `watch`, once this transaction commits. SQLite needs no call."""
    if connection.dialect.name != "sqlite":
        connection.exec_driver_sql(f"NOTIFY {_CHANNEL}")


def _listen(connection: Any, wake: Callable[[], None], stopping: threading.Event) -> None:
    connection.autocommit = True
    connection.execute(f"LISTEN {_CHANNEL}")
    while not stopping.is_set():
        for _ in connection.notifies(timeout=0.2):
            wake()


def _poll(connection: Any, wake: Callable[[], None], stopping: threading.Event) -> None:
    """SQLite tells nobody, but this look takes microseconds and no lock."""
    seen = None
    while not stopping.wait(_POLL_SECONDS):
        newest = connection.execute("SELECT max(position) FROM jobs").fetchone()
        if newest != seen:
            seen = newest
            wake()


def alembic_config(connection: sa.Connection) -> Config:
    in_wheel = Path(__file__).with_name("migrations")
    scripts = in_wheel if in_wheel.is_dir() else Path(__file__).parents[2] / "alembic"
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    return config


def now(connection: sa.Connection) -> sa.ColumnElement[float]:
    """The database's clock, which all workers share."""
    if connection.dialect.name == "sqlite":
        return sa.literal_column("((julianday('now') - 2440587.5) * 86400.0)", sa.Double)
    return sa.cast(sa.extract("epoch", sa.func.clock_timestamp()), sa.Double)


def _create_engine(text: str) -> sa.Engine:
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        raise InvalidInputError(f"The database URL cannot be read. {_URL_FORMS}") from None
    # Parameters are users' data, so they stay out of errors and logs.
    options: dict[str, Any] = {"hide_parameters": True, "pool_size": 10, "max_overflow": 20}
    if url.get_backend_name() in ("postgres", "postgresql"):
        url = url.set(drivername="postgresql+psycopg", query={"connect_timeout": "10", **url.query})
        return sa.create_engine(url, pool_pre_ping=True, **options)
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise InvalidInputError(f"The database must be a SQLite file or Postgres. {_URL_FORMS}")
    engine = sa.create_engine(url, connect_args={"timeout": _BUSY_SECONDS}, **options)
    sa.event.listen(engine, "connect", _set_up_sqlite)
    return engine


def _set_up_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            # The switch to WAL ignores the busy timeout, and two new processes may race for it.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
