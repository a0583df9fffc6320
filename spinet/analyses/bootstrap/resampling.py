"""The nonparametric bootstrap (Epskamp, Borsboom and Fried 2018)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from spinet.analyses.common.snapshot import Refitting, Snapshot, interval
from spinet.core.arrays import Floats, Integers
from spinet.core.parallel import Threads
from spinet.networks.model import Rows


@dataclass(frozen=True)
class Resampling:
    rows: Rows
    refit: Refitting

    def draw(self, index: int, rng: np.random.Generator, threads: Threads) -> Snapshot:
        n_rows = len(self.rows)
        resample = self.rows.take(rng.integers(n_rows, size=n_rows))
        return self.refit(resample, rng, threads)


def difference_intervals(draws: Floats, among: Integers) -> Iterator[tuple[int, int, float, float]]:
    """For each pair (a, b) of those columns of `draws`, the interval of a - b."""
    for at, a in enumerate(among[:-1].tolist()):
        others = among[at + 1 :]
        bounds = interval(draws[:, [a]] - draws[:, others])
        for b, (lower, upper) in zip(others.tolist(), bounds.T.tolist(), strict=True):
            yield a, b, lower, upper
