"""Loaded tables and models, within a bound. The least recently used go first."""

import threading
import time
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from cachetools import LRUCache

_GROWTH = 3  # about how much larger than its archive a loaded object gets
_FRESH_SECONDS = 1.0


@dataclass
class _Entry:
    value: Any
    size: int
    confirmed_at: float
    is_being_confirmed: bool = False


class ModelCache:
    def __init__(self, max_bytes: int) -> None:
        self._entries: LRUCache[Hashable, _Entry] = LRUCache(max_bytes, lambda entry: entry.size)
        self._lock = threading.Lock()
        self._turns: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()

    @property
    def n_bytes(self) -> float:
        return self._entries.currsize

    def turn_at(self, key: Hashable) -> threading.Lock:
        """Hold it while loading, so that a crowd which asks at once does not load a copy each."""
        with self._lock:
            return self._turns.setdefault(key, threading.Lock())

    def keep(self, key: Hashable, value: Any, stored_bytes: int) -> None:
        with self._lock, suppress(ValueError):  # too large for the cache
            self._entries[key] = _Entry(value, _GROWTH * stored_bytes, time.monotonic())

    def confirm(self, key: Hashable) -> Any:
        """The database still has it. None if the cache does not."""
        with self._lock:
            if entry := self._entries.get(key):
                entry.confirmed_at, entry.is_being_confirmed = time.monotonic(), False
        return entry and entry.value

    def fresh(self, key: Hashable) -> Any:
        """None unless it was confirmed just now.

        Halfway through that time, one caller gets None and so confirms it for all the others.
        """
        with self._lock:
            if not (entry := self._entries.get(key)):
                return None
            age = time.monotonic() - entry.confirmed_at
            if age < _FRESH_SECONDS / 2 or (age < _FRESH_SECONDS and entry.is_being_confirmed):
                return entry.value
            entry.is_being_confirmed = True
        return None

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._entries.pop(key, None)
