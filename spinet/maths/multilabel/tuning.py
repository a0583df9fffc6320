"""A search along one setting."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

Setting = TypeVar("Setting")


def descend(
    ladder: Sequence[Setting], start: Setting, cost: Callable[[Setting], float], margin: float = 0
) -> Setting:
    """Step up the ladder while the cost falls by more than `margin`, or else step down it."""
    cost_at = cache(lambda rung: cost(ladder[rung]))
    first = best = ladder.index(start)
    for step in (1, -1):
        while 0 <= best + step < len(ladder) and cost_at(best) - margin > cost_at(best + step):
            best += step
        if best != first:
            break
    return ladder[best]
