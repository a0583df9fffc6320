"""Answers that take too long to be given among the quick ones."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from app.child import ChildDiedError
from app.service.helpers import Helpers
from spinet.compute.threads import Progress
from spinet.core.errors import OutOfMemoryError, TooMuchWorkError
from spinet.core.limits import Limits

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Heavy(Generic[Answer]):
    """The work that gives an answer, returned in the answer's place for the caller to queue."""

    work: Callable[[], Answer]


def now(answer: Answer | Heavy[Answer]) -> Answer:
    """Do the work at once. The caller must have had its wait in the queue."""
    return answer.work() if isinstance(answer, Heavy) else answer


def in_helper(helpers: Helpers, limits: Limits, limit: str, work: Callable[[], Answer]) -> Answer:
    """`limit` names the setting for its time."""
    seconds = getattr(limits, limit)
    try:
        return helpers.call(partial(_without_progress, work), seconds)
    except TimeoutError:
        raise TooMuchWorkError(
            f"This took over {seconds:g} seconds. Ask for less, use a smaller network, or raise "
            f"SPINET_{limit.upper()}."
        ) from None
    except (ChildDiedError, OutOfMemoryError):
        message = "This ran out of memory, or its process was ended. Use a smaller network."
        raise TooMuchWorkError(message) from None


def _without_progress(work: Callable[[], Answer], progress: Progress) -> Answer:
    return work()
