"""Whole programs, which can be signalled and killed, without the wait for their imports."""

import multiprocessing
import os
import sys
from contextlib import contextmanager
from importlib.metadata import entry_points
from pathlib import Path

from tests.support.server import environment_with

START_METHOD = "forkserver"
multiprocessing.set_forkserver_preload(["tests.support.template"])


@contextmanager
def forked(command, folder, **settings):
    """Like `running`, for a console script of this environment."""
    arguments = (command, folder, environment_with(settings))
    process = multiprocessing.get_context(START_METHOD).Process(target=_run, args=arguments)
    process.start()
    try:
        yield process
    finally:
        process.terminate()
        process.join(30)
        has_ended = not process.is_alive()
        process.kill()
        assert has_ended, "it outlasted SIGTERM"


def _run(command, folder, environment):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    with Path("log.txt").open("ab") as log:
        for stream in (1, 2):
            os.dup2(log.fileno(), stream)
    sys.argv = list(command)
    (script,) = entry_points(group="console_scripts", name=Path(command[0]).name)
    script.load()()
