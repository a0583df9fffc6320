"""What the analyses keep of a network that was estimated from drawn rows."""

from typing import NamedTuple

import numpy as np

from spinet.core.arrays import Flags, Floats
from spinet.core.parallel import Threads
from spinet.networks.centrality import centralities, varies
from spinet.networks.model import Rows
from spinet.networks.registry import model_for
from spinet.networks.settings import FitSettings


class Snapshot(NamedTuple):
    edges: Floats  # by pair, in the order of `pairs`
    centralities: Floats  # (measures, p). Outside the largest component, closeness counts as 0.
    set_aside: Flags  # by node: it had no variance

    @staticmethod
    def of(rows: Rows, settings: FitSettings, threads: Threads) -> "Snapshot":
        weights, set_aside = model_for(settings.method).refit(rows, settings, threads)
        return Snapshot.of_weights(weights, set_aside)

    @staticmethod
    def of_weights(weights: Floats, set_aside: Flags) -> "Snapshot":
        return Snapshot(upper_triangle(weights), np.nan_to_num(centralities(weights)), set_aside)


def pairs(p: int) -> list[tuple[int, int]]:
    return [(j, k) for j in range(p) for k in range(j + 1, p)]


def upper_triangle(weights: Floats) -> Floats:
    by_pair: Floats = weights[~np.tri(len(weights), dtype=bool)]
    return by_pair


def correlation(a: Floats, b: Floats) -> float:
    """Pearson's, and 0 if either is constant."""
    if not (varies(a) and varies(b)):
        return 0.0
    return float(np.corrcoef(a / np.abs(a).max(), b / np.abs(b).max())[0, 1])


def interval(draws: Floats) -> Floats:
    """The 2.5% and 97.5% quantiles along the first axis, of type 6 as in bootnet."""
    bounds: Floats = np.quantile(draws, [0.025, 0.975], axis=0, method="weibull")
    return bounds
