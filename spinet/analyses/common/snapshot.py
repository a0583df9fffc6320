"""What the analyses keep of a network that was estimated from drawn rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spinet.core.arrays import Array, Flags, Floats, Integers
from spinet.core.parallel import Threads
from spinet.networks.centrality import (
    BRIDGE_MEASURES,
    MEASURES,
    measure_nodes,
    varies,
)
from spinet.networks.model import Rows
from spinet.networks.registry import model_for
from spinet.networks.settings import FitSettings


class Snapshot(NamedTuple):
    edges: Floats  # by pair, in the order of `pairs`
    centralities: Floats  # (measures, p), with NaN for the closeness of an unconnected node
    set_aside: Flags  # by node: it had no variance

    @staticmethod
    def of(weights: Floats, set_aside: Flags, communities: Integers | None) -> "Snapshot":
        measured = np.array(list(measure_nodes(weights, communities).values()))
        return Snapshot(upper_triangle(weights), measured, set_aside)


@dataclass(frozen=True)
class Refitting:
    """How drawn rows become a snapshot."""

    settings: FitSettings
    communities: Integers | None

    @property
    def measures(self) -> tuple[str, ...]:
        return MEASURES if self.communities is None else MEASURES + BRIDGE_MEASURES

    def __call__(self, rows: Rows, rng: np.random.Generator, threads: Threads) -> Snapshot:
        settings = self.settings.reseeded(rng)
        weights, set_aside = model_for(settings.method).refit(rows, settings, threads)
        return Snapshot.of(weights, set_aside, self.communities)


def pairs(p: int) -> list[tuple[int, int]]:
    return [(j, k) for j in range(p) for k in range(j + 1, p)]


def upper_triangle(matrix: Array) -> Array:
    by_pair: Array = matrix[~np.tri(len(matrix), dtype=bool)]
    return by_pair


def correlation(a: Floats, b: Floats) -> float:
    """Pearson's, and 0 if either is constant."""
    if not (varies(a) and varies(b)):
        return 0.0
    return float(np.corrcoef(a / np.abs(a).max(), b / np.abs(b).max())[0, 1])


def interval(draws: Floats) -> Floats:
    """The 2.5% and 97.5% quantiles along the first axis, of type 6 as in bootnet.

    A draw without a value does not count, and with no other the bounds are NaN.
    """
    bounds = np.full((2, *draws.shape[1:]), np.nan)
    gaps = np.isnan(draws)
    has_values = ~gaps.all(axis=0)
    if has_values.any():
        quantile = np.nanquantile if gaps.any() else np.quantile
        bounds[:, has_values] = quantile(draws[:, has_values], [0.025, 0.975], 0, method="weibull")
    return bounds
