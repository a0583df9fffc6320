"""A warm child process that runs functions. If it crashes or is killed, one call is lost."""

import gc
import math
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

import psutil

from app.logs import trace_of
from spinet.compute.threads import Progress, no_progress
from spinet.core.errors import ComputationError, OutOfMemoryError, SpinetError

Result = TypeVar("Result")

START_METHOD = "spawn"  # forking a process with threads is unsafe
_POLL_SECONDS = 0.05
_GRACE_SECONDS = 0.4
_NICENESS = 10  # on busy cores, the parent's answers and heartbeats go first


class ChildDiedError(Exception):
    pass


class AbandonedError(Exception):
    """The caller stopped waiting, and the task was ended."""


class Child:
    """Use from one thread at a time. The process starts again whenever it is needed."""

    def __init__(
        self, warm_up: Callable[[], None] | None = None, max_bytes: float = math.inf
    ) -> None:
        self._warm_up = warm_up
        self._max_bytes = max_bytes
        self._running: tuple[Any, Connection] | None = None
        self.is_warm = False

    def start(self) -> None:
        """Make sure that a process exists, without waiting for it to warm up."""
        if self._running and self._running[0].is_alive():
            return
        self.stop()
        context: Any = multiprocessing.get_context(START_METHOD)
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, self._warm_up), daemon=True)
        process.start()
        theirs.close()
        self._running = process, ours

    def wait_until_warm(self, abandon: Callable[[], bool]) -> None:
        """Giving up leaves the process to warm up for the next caller."""
        self.start()
        if not self.is_warm:
            self._receive(no_progress, abandon)
            self.is_warm = True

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
        try:
            result: Result = self._receive(progress, abandon)
        except AbandonedError:
            self._wind_down()
            raise
        except (OutOfMemoryError, ComputationError):
            # It may be left full or broken, and libraries report a lack of memory in many ways.
            self.stop()
            self.start()
            raise
        return result

    def stop(self) -> None:
        if self._running:
            process, pipe = self._running
            process.kill()
            process.join()
            pipe.close()
        self._running, self.is_warm = None, False

    def _receive(self, progress: Progress, abandon: Callable[[], bool]) -> Any:
        assert self._running
        pipe, next_check = self._running[1], time.monotonic() + _POLL_SECONDS
        while not abandon():
            try:
                if self.is_warm and time.monotonic() > next_check:
                    self._check_memory()
                    next_check = time.monotonic() + _POLL_SECONDS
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
        raise AbandonedError

    def _wind_down(self) -> None:
        """A task that is about to end is cheaper to wait for than a new process."""
        deadline = time.monotonic() + _GRACE_SECONDS
        try:
            self._receive(no_progress, lambda: time.monotonic() > deadline)
        except (AbandonedError, OutOfMemoryError, ComputationError):
            self.stop()
        except (SpinetError, ChildDiedError):
            pass

    def _check_memory(self) -> None:
        assert self._running
        with suppress(psutil.Error):  # a death is noticed at the pipe
            if psutil.Process(self._running[0].pid).memory_info().rss > self._max_bytes:
                self.stop()
                raise OutOfMemoryError(f"The work took over {self._max_bytes:,} bytes of memory.")

    def _died(self) -> ChildDiedError:
        assert self._running
        process = self._running[0]
        process.join(1)
        self.stop()
        code = process.exitcode
        return ChildDiedError(f"signal {-code}" if code < 0 else f"exit code {code}")


def limit_memory(n_bytes: int) -> None:
    """Limit this process's memory, so that allocations past it raise `MemoryError`."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (n_bytes, n_bytes))


def _serve(pipe: Connection, warm_up: Callable[[], None] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then ends this
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if sys.platform != "win32":
        os.nice(_NICENESS)
    if warm_up:
        warm_up()
    gc.freeze()
    try:
        pipe.send(("result", None))
        while True:
            pipe.send(_outcome(pipe.recv(), _reporter(pipe)))
    except (EOFError, OSError):
        return


def _reporter(pipe: Connection) -> Progress:
    """Each report wakes the parent, so most are skipped."""
    due = 0.0

    def report(done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() > due:
            pipe.send(("progress", (done, total)))
            due = time.monotonic() + _POLL_SECONDS

    return report


def _outcome(task: Callable[[Progress], Any], progress: Progress) -> tuple[str, Any]:
    try:
        return "result", guarded(task, progress)
    except SpinetError as error:
        return "error", error


def guarded(task: Callable[[Progress], Result], progress: Progress) -> Result:
    """Run a task, and turn any fault into one that can be sent, and shown to the user."""
    try:
        return task(progress)
    except SpinetError:
        raise
    except MemoryError:
        raise OutOfMemoryError("The work ran out of memory.") from None
    except Exception as error:
        reason = f"{type(error).__name__}: {error}"[:300]
        failure = ComputationError(f"The work failed ({reason}). Please report this.")
        failure.trace = trace_of(error)
        raise failure from None


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
