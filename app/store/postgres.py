"""What is particular to Postgres. All of it also works through PgBouncer in transaction mode."""

import math
import threading
from collections.abc import Callable
from typing import Any

import psycopg
import sqlalchemy as sa
from psycopg.abc import RV, PQGen

_CHANNEL = "spinet_jobs"
_MIGRATION_LOCK = 0x5350_494E_4554
_CONNECT_SECONDS = 10

# As shares of the timeout. A lost worker's locks go before those who wait for them give up, and a
# slow statement is canceled before its server is taken for frozen.
_IDLE, _SILENT = 0.5, 1.5


class _Impatient(psycopg.Connection[Any]):
    """A frozen server still acknowledges packets, so no setting of libpq or TCP ends the wait."""

    seconds: float | None = None

    def wait(self, gen: PQGen[RV], interval: float = 0.1, timeout: float | None = None) -> RV:
        try:
            return super().wait(gen, interval, self.seconds if timeout is None else timeout)
        except psycopg.OperationalError:
            if (
                timeout is None
                and self.pgconn.transaction_status == psycopg.pq.TransactionStatus.ACTIVE
            ):
                self.close()  # its answer may still come, and be taken for the next one's
            raise


def create_engine(url: sa.URL, seconds: float | None, **options: Any) -> sa.Engine:
    """With `seconds` of None, statements may take as long as they need."""
    query = {"connect_timeout": str(math.ceil(min(seconds or math.inf, _CONNECT_SECONDS)))}
    url = url.set(drivername="postgresql+psycopg", query={**query, **url.query})
    # Recycling drops the notifications that a pooler may deliver to the wrong connection.
    engine = sa.create_engine(url, pool_pre_ping=True, pool_recycle=3600, **options)

    @sa.event.listens_for(engine, "do_connect")
    def connect(dialect: object, record: object, arguments: Any, keywords: Any) -> _Impatient:
        # A pooler may send each transaction to another session, which lacks what was prepared.
        connection = _Impatient.connect(*arguments, **keywords | {"prepare_threshold": None})
        connection.seconds = seconds and _SILENT * seconds
        return connection

    return engine


def limit_transaction(connection: sa.Connection, seconds: float) -> None:
    """Set the limits for each transaction, since a pooler does not keep a session's settings."""
    connection.exec_driver_sql(
        f"SET LOCAL statement_timeout = {math.ceil(1000 * seconds)}; "
        f"SET LOCAL idle_in_transaction_session_timeout = {math.ceil(1000 * _IDLE * seconds)}"
    )


def lock_for_migration(connection: sa.Connection) -> None:
    connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))


def notify(connection: sa.Connection) -> None:
    connection.exec_driver_sql(f"NOTIFY {_CHANNEL}")


def follow_jobs(connection: Any, wake: Callable[[], None], stopping: threading.Event) -> None:
    """Through a pooler nothing arrives, and workers find jobs by their own looks."""
    connection.autocommit = True
    connection.execute(f"LISTEN {_CHANNEL}")
    while not stopping.is_set():
        for _ in connection.notifies(timeout=0.2):
            wake()


def is_read_only(error: BaseException | None) -> bool:
    return isinstance(error, psycopg.errors.ReadOnlySqlTransaction)


def lacks_rights(error: BaseException | None) -> bool:
    """Without the right to use a schema, Postgres says that there is none."""
    return isinstance(
        error, psycopg.errors.InsufficientPrivilege | psycopg.errors.InvalidSchemaName
    )
