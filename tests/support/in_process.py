"""A server in the tests' own process: real HTTP on loopback, and real child processes.

A new interpreter takes seconds to import the libraries, so these children are forked from one that
has. Where the start or the death of a whole program matters, use `tests.support.forked`.
"""

import socket
import threading
from contextlib import ExitStack, closing, contextmanager

import psutil
import uvicorn

from app import child
from app.api.access import Access
from app.api.factory import create_app
from app.service.service import Service
from app.settings import Settings
from app.worker.worker import Worker
from tests.support import forked
from tests.support.server import Client, eventually

child.START_METHOD = forked.START_METHOD


@contextmanager
def working(n_processes=1, **settings):
    """A worker with no API."""
    with (
        closing(Service(Settings(**settings))) as service,
        Worker(service.queue, service.settings, n_processes) as worker,
    ):
        yield worker


def compute_processes_of(worker):
    return [psutil.Process(own._running[0].pid) for own in worker._pool._children]


def next_parser_of(api):
    return psutil.Process(api.app.state.service._parsers._idle.queue[-1]._running[0].pid)


@contextmanager
def listening(app):
    """Serve any ASGI application, and give its address."""
    config = uvicorn.Config(
        app, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=1
    )
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            eventually(lambda: server.started)
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def hosting(folder, workers=1, **settings):
    settings = Settings(**{"database_url": f"sqlite:///{folder / 'spinet.db'}"} | settings)
    with ExitStack() as stack:
        service = stack.enter_context(closing(Service(settings)))
        stack.enter_context(Worker(service.queue, settings, workers))
        app = create_app(service, Access(settings, "127.0.0.1"))
        url = stack.enter_context(listening(app))
        client = stack.enter_context(Client(base_url=url, timeout=900, trust_env=False))
        client.app = app
        yield client
