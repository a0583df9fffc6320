"""Child processes for the work that a request waits for, such as parsing and drawing.

The API then keeps answering during it, and outlives a crash in native code.
"""

import threading
import time
from collections.abc import Callable
from functools import partial
from queue import LifoQueue
from typing import TypeVar

from app.child import AbandonedError, Child, limit_memory
from spinet.compute.threads import INTERRUPT, Progress, stop_if_interrupted
from spinet.core.errors import UnavailableError

Result = TypeVar("Result")


class Helpers:
    def __init__(self, count: int, memory_bytes: int) -> None:
        self._count = count
        self._closing = threading.Event()
        # Last in, first out: the others start only when requests overlap.
        self._idle: LifoQueue[Child] = LifoQueue()
        for _ in range(count):
            self._idle.put(Child(partial(limit_memory, memory_bytes)))

    def warm_up(self) -> None:
        child = self._idle.get()
        child.start()
        self._idle.put(child)

    def call(
        self,
        task: Callable[[Progress], Result],
        seconds: float,
        was_large: Callable[[Result], bool] = lambda result: False,
    ) -> Result:
        """Raises `TimeoutError` after `seconds`, and `ChildDiedError` after a crash."""
        child, interrupt = self._idle.get(), INTERRUPT.get() or threading.Event()

        def is_unwanted() -> bool:
            return self._closing.is_set() or interrupt.is_set()

        try:
            child.wait_until_warm(is_unwanted)
            deadline = time.monotonic() + seconds
            result = child.call(task, lambda: is_unwanted() or time.monotonic() > deadline)
            if was_large(result):
                child.stop()  # which gives its memory back
                child.start()
            return result
        except AbandonedError:
            stop_if_interrupted()
            if self._closing.is_set():
                raise UnavailableError("The server is shutting down. Try again.") from None
            raise TimeoutError from None
        finally:
            self._idle.put(child)

    def close(self) -> None:
        self._closing.set()
        for child in [self._idle.get() for _ in range(self._count)]:
            child.stop()
            self._idle.put(child)
