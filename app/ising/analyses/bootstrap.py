"""The nonparametric bootstrap (Epskamp, Borsboom and Fried 2018)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from app.arrays import Floats, Integers
from app.ising.analyses.snapshot import Snapshot, interval
from app.ising.estimation import FitSettings
from app.ising.rows import BinaryRows
from app.parallel import Crew


@dataclass(frozen=True)
class Resampling:
    rows: BinaryRows
    settings: FitSettings

    def draw(self, index: int, rng: np.random.Generator, crew: Crew) -> Snapshot:
        n_rows = len(self.rows)
        return Snapshot.of(self.rows.take(rng.integers(n_rows, size=n_rows)), self.settings, crew)


def difference_intervals(draws: Floats, among: Integers) -> Iterator[tuple[int, int, float, float]]:
    """For each pair (a, b) of those columns of `draws`, the interval of a - b."""
    for at, a in enumerate(among[:-1].tolist()):
        others = among[at + 1 :]
        bounds = interval(draws[:, [a]] - draws[:, others])
        for b, (lower, upper) in zip(others.tolist(), bounds.T.tolist(), strict=True):
            yield a, b, lower, upper
