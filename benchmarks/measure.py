"""What the benchmarks share: interleaved timing, and peak memory in a fresh process."""

import multiprocessing
import re
import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path


def seconds_of(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def in_turns(timers: Mapping[str, Callable[[], float]], repeats: int) -> list[list[float]]:
    """Each timer's readings. They take turns, so that a busy spell slows all alike."""
    rounds = [[timer() for timer in timers.values()] for _ in range(repeats)]
    return [list(readings) for readings in zip(*rounds, strict=True)]


def interleaved(timers: Mapping[str, Callable[[], float]], repeats: int) -> dict[str, float]:
    """Each timer's median."""
    return dict(zip(timers, map(statistics.median, in_turns(timers, repeats)), strict=True))


class Ratio:
    """Of two timers, round by round. It prints as the median, with the lowest and the highest."""

    def __init__(self, tops: Sequence[float], bottoms: Sequence[float]) -> None:
        self._ratios = [top / bottom for top, bottom in zip(tops, bottoms, strict=True)]
        self.median = statistics.median(self._ratios)

    def __str__(self) -> str:
        digits = 1 if self.median >= 2 else 2
        low, high = min(self._ratios), max(self._ratios)
        return f"{self.median:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def print_head(*headings: str) -> None:
    print()
    print_row(*headings)
    print("|---|" + "--:|" * (len(headings) - 1))


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def in_fresh_process(work: Callable[[], object]) -> tuple[float, float]:
    """The process's peak memory in MB, before and after `work`. Linux only."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_peaks, work).result()


def _peaks(work: Callable[[], object]) -> tuple[float, float]:
    before = peak_memory()
    work()
    return before, peak_memory()


def peak_memory() -> float:
    # Not getrusage, whose figure a child inherits from its parent.
    kilobytes = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return int(kilobytes) * 1024 / 1e6
