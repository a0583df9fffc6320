"""Find the sizes that are worth a full study, from a few samples at each of many."""

import math
from collections.abc import Callable

_FIRST, _FEWEST = 200, 10
_HALVINGS = 3  # of the doubling in which the answer lies
_DOUBLINGS_AROUND = (-1, -0.5, -0.25, -0.125, 0, 0.125, 0.25, 0.5, 1)

N_SIZES = len(_DOUBLINGS_AROUND)
PILOT_REPEATS = 20


def sizes_around_answer(is_enough: Callable[[int], bool], most: int) -> list[int]:
    """They lie closer together near the pilot's answer. `most` is the largest that is allowed."""
    high = min(_FIRST, most)
    if is_enough(high):
        while high > _FEWEST and is_enough(high // 2):
            high //= 2
        low = high // 2
    else:
        low, high = high, min(2 * high, most)
        while low < most and not is_enough(high):
            low, high = high, min(2 * high, most)
    if low == most:
        return [most]
    for _ in range(_HALVINGS):
        middle = round(math.sqrt(low * high))
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    sizes = (float(f"{high * 2**power:.2g}") for power in _DOUBLINGS_AROUND)
    return sorted({min(max(int(size), _FEWEST), most) for size in sizes})


def count_pilot_draws(most: int) -> int:
    """At the worst."""
    return PILOT_REPEATS * (math.ceil(math.log2(max(most, _FIRST) / _FEWEST)) + _HALVINGS)
