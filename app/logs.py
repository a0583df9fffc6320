"""Logs, as one JSON object per line. They hold ids and counts, and never users' data or keys."""

import json
import logging
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime

_SUBJECT: ContextVar[dict[str, object] | None] = ContextVar("subject", default=None)


def configure() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Lines(for_people=sys.stderr.isatty()))
    logging.basicConfig(handlers=[handler], force=True)
    logging.captureWarnings(capture=True)
    for name in ("app", "uvicorn"):
        logging.getLogger(name).setLevel(logging.INFO)


@contextmanager
def about(**ids: object) -> Iterator[None]:
    """Add these to every line that is logged meanwhile."""
    token = _SUBJECT.set(ids)
    try:
        yield
    finally:
        _SUBJECT.reset(token)


def fields(**values: object) -> dict[str, object]:
    """Build the `extra` of one log line."""
    return {"fields": values}


def trace_of(error: BaseException) -> str:
    """Say where an error was raised, but not its message, which may quote the data."""
    return "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__


class _Lines(logging.Formatter):
    def __init__(self, *, for_people: bool) -> None:
        super().__init__()
        self._for_people = for_people

    def format(self, record: logging.LogRecord) -> str:
        details = (_SUBJECT.get() or {}) | getattr(record, "fields", {})
        if record.exc_info and record.exc_info[1]:
            details["trace"] = trace_of(record.exc_info[1])
        details = {name: value for name, value in details.items() if value is not None}
        if self._for_people:
            pairs = (f"{name}={value}" for name, value in details.items())
            return " ".join([f"{record.levelname:<8}", record.getMessage(), *pairs])
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line = {"time": time, "level": record.levelname.lower(), "message": record.getMessage()}
        return json.dumps(line | details)
