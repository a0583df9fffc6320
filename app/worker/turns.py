"""Whose turn it is on a compute process: owners take turns, and then their jobs do."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count


@dataclass(eq=False)
class Borrower:
    """A job. `abandon` is asked often whether it gives up."""

    owner: str
    abandon: Callable[[], bool]
    last_turn: int = 0


class Turns:
    """The one that was served longest ago is next, so a newcomer goes first."""

    def __init__(self) -> None:
        self.waiting: dict[object, Borrower] = {}  # by ticket, in the order of arrival
        self._last_of_owner: defaultdict[str, int] = defaultdict(int)
        self._numbers = count(1)

    def take(self, ticket: object) -> bool:
        """Take the turn. Return False if it is another's."""
        if ticket is not min(self.waiting, key=self._last_served):
            return False
        job = self.waiting[ticket]
        job.last_turn = self._last_of_owner[job.owner] = next(self._numbers)
        return True

    def _last_served(self, ticket: object) -> tuple[int, int]:
        job = self.waiting[ticket]
        return self._last_of_owner[job.owner], job.last_turn
