"""The commands that use the database."""

import gc
import logging
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app import logs
from spinet.compute.threads import count_cores

if TYPE_CHECKING:
    from app.service.service import Service

_HELP = "Compute processes. By default, one per core that it may use."


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    workers: Annotated[int | None, typer.Option(min=0, help=f"{_HELP} 0 runs no jobs.")] = None,
) -> None:
    """Run the API, with a worker of its own."""
    import uvicorn

    from app.api.access import Access
    from app.api.factory import create_app
    from app.settings import load_settings

    access = Access(load_settings(), host)
    with _running(workers) as service:
        service.warm_up()
        app = create_app(service, access)
        gc.freeze()  # or every full collection would walk all that was imported
        uvicorn.run(
            app,
            host=host,
            port=port,
            timeout_graceful_shutdown=3,
            log_config=None,
            access_log=False,  # it would log each query
            ws="none",
        )


def worker(workers: Annotated[int | None, typer.Option(min=1, help=_HELP)] = None) -> None:
    """Run jobs, with no API."""
    with _running(workers):
        logging.getLogger(__name__).info("The worker has started")
        while True:
            time.sleep(0.2)  # a signal that another thread receives does not end a sleep


def migrate() -> None:
    """Bring the database up to date. The other commands do this too, as they start."""
    from app.settings import load_settings
    from app.store.database import Database

    with closing(Database(load_settings().database_url)) as database:
        database.migrate()
    typer.echo("The database is up to date.")


def backup(file: Annotated[Path, typer.Argument(help="The copy to make.")]) -> None:
    """Copy a SQLite database, also while it is in use."""
    from app.settings import load_settings
    from app.store.database import Database

    with closing(Database(load_settings().database_url)) as database:
        database.back_up(file)
    typer.echo(f"{file} holds the database: {file.stat().st_size:,} bytes.")


@contextmanager
def _running(n_processes: int | None) -> Iterator["Service"]:
    """A service and its worker. Both shut down cleanly on Ctrl-C or SIGTERM."""
    from app.service.service import Service
    from app.settings import load_settings
    from app.worker.worker import Worker

    logs.configure()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with (
        suppress(KeyboardInterrupt),
        closing(Service(load_settings())) as service,
        Worker(
            service.queue, service.settings, count_cores() if n_processes is None else n_processes
        ),
    ):
        yield service
