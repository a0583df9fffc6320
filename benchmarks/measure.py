"""What the benchmarks share: interleaved timing, and peak memory in a fresh process."""

import multiprocessing
import re
import statistics
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path


def seconds_of(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def interleaved(timers: Mapping[str, Callable[[], float]], repeats: int) -> dict[str, float]:
    """Each timer's median. They take turns, so that a busy spell slows all alike."""
    rounds = [{name: timer() for name, timer in timers.items()} for _ in range(repeats)]
    return {name: statistics.median(times[name] for times in rounds) for name in timers}


def in_fresh_process(work: Callable[[], object]) -> tuple[float, float]:
    """The process's peak memory in MB, before and after `work`. Linux only."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_peaks, work).result()


def _peaks(work: Callable[[], object]) -> tuple[float, float]:
    before = _peak()
    work()
    return before, _peak()


def _peak() -> float:
    # Not getrusage, whose figure a child inherits from its parent.
    kilobytes = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return int(kilobytes) * 1024 / 1e6
