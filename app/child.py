"""A warm child process that runs functions. If it crashes or is killed, one call is lost."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from app.errors import ComputationError, OutOfMemoryError, SpinetError
from app.parallel import Progress, no_progress

Result = TypeVar("Result")

_POLL_SECONDS = 0.05

log = logging.getLogger(__name__)


class ChildDiedError(Exception):
    pass


class AbandonedError(Exception):
    """The caller stopped waiting, and the child was killed."""


class Child:
    """Use from one thread at a time. The process starts again whenever it is needed."""

    def __init__(self, warm_up: Callable[[], None] | None = None) -> None:
        self._warm_up = warm_up
        self._running: tuple[Any, Connection] | None = None
        self._is_warm = False

    def start(self) -> None:
        """Make sure that a process exists, without waiting for it to warm up."""
        if self._running and self._running[0].is_alive():
            return
        self.stop()
        context = multiprocessing.get_context("spawn")  # forking a process with threads is unsafe
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, self._warm_up), daemon=True)
        process.start()
        theirs.close()
        self._running = process, ours

    def wait_until_warm(self, abandon: Callable[[], bool]) -> None:
        self.start()
        if not self._is_warm:
            self._receive(no_progress, abandon)
            self._is_warm = True

    def call(
        self,
        task: Callable[[Progress], Result],
        abandon: Callable[[], bool],
        progress: Progress = no_progress,
    ) -> Result:
        """Run `task` in the child. `abandon` is asked often whether to give up."""
        self.wait_until_warm(abandon)
        assert self._running
        try:
            self._running[1].send(task)
        except OSError:
            raise self._died() from None
        result: Result = self._receive(progress, abandon)
        return result

    def stop(self) -> None:
        if self._running:
            process, pipe = self._running
            process.kill()
            process.join()
            pipe.close()
        self._running, self._is_warm = None, False

    def _receive(self, progress: Progress, abandon: Callable[[], bool]) -> Any:
        assert self._running
        pipe = self._running[1]
        while not abandon():
            try:
                if not pipe.poll(_POLL_SECONDS):
                    continue
                kind, content = pipe.recv()
            except (EOFError, OSError):
                raise self._died() from None
            if kind == "error":
                raise content
            if kind == "result":
                return content
            progress(*content)
        self.stop()
        raise AbandonedError

    def _died(self) -> ChildDiedError:
        assert self._running
        process = self._running[0]
        process.join(1)
        self.stop()
        code = process.exitcode
        return ChildDiedError(f"signal {-code}" if code < 0 else f"exit code {code}")


def limit_memory(n_bytes: int) -> None:
    """For a child to call on itself. Past this, its allocations raise `MemoryError`."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (n_bytes, n_bytes))


def _serve(pipe: Connection, warm_up: Callable[[], None] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then ends this
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if warm_up:
        warm_up()
    try:
        pipe.send(("result", None))
        while True:
            pipe.send(_outcome(pipe.recv(), lambda *counts: pipe.send(("progress", counts))))
    except (EOFError, OSError):
        return


def _outcome(task: Callable[[Progress], Any], progress: Progress) -> tuple[str, Any]:
    try:
        return "result", task(progress)
    except SpinetError as error:
        return "error", error
    except MemoryError:
        return "error", OutOfMemoryError(
            "The work ran out of memory. Use less data, or more memory."
        )
    except Exception as error:
        log.exception("A task failed unexpectedly")
        reason = f"{type(error).__name__}: {error}"[:300]
        return "error", ComputationError(f"The work failed ({reason}). Please report this.")


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
