"""What the analyses share that fit a network again to many draws of its rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from spinet.compute.threads import Threads
from spinet.core.arrays import Flags, Floats, Integers
from spinet.core.errors import listing
from spinet.core.limits import Limits
from spinet.core.notices import Notice
from spinet.maths.design import Design, Draw
from spinet.maths.graphs.centrality import (
    MEASURES,
    bridge_forms,
    varies,
)
from spinet.maths.graphs.pairs import Pairs
from spinet.maths.settings import Settings
from spinet.networks.fitted import FittedNetwork
from spinet.networks.models import model_for
from spinet.networks.models.base import NetworkModel, Rows

RESAMPLING_REFERENCES = {
    "Epskamp et al., 2018": "Epskamp, S., Borsboom, D., & Fried, E. I. (2018). Estimating "
    "psychological networks and their accuracy: A tutorial paper. Behavior Research Methods, 50, "
    "195-212. doi:10.3758/s13428-017-0862-1",
}

WithoutVariance = Annotated[
    int, Field(description="The draws in which a node lost its variance, and so had no edges.")
]


class Snapshot(NamedTuple):
    """What an analysis keeps of one network."""

    edges: Floats  # by pair, in the order of `Pairs`
    centralities: Floats  # (measures, p), with NaN for the closeness of an unconnected node
    set_aside: Flags  # by node: it had no variance


@dataclass(frozen=True)
class Refitting:
    """Fits a network to any draw of these rows. It travels to the process that runs the draws."""

    rows: Rows
    design: Design
    settings: Settings
    communities: Integers | None
    categories: Flags | None = None

    @staticmethod
    def of(network: FittedNetwork, purpose: str) -> "Refitting":
        origin = network.require_origin(purpose)
        return Refitting(
            origin.rows, origin.design, origin.settings, network.communities, network.categories
        )

    @property
    def model(self) -> NetworkModel[Any, Any, Any]:
        return model_for(self.settings.method)

    @cached_property
    def pairs(self) -> Pairs:
        return self.model.pairs(self.rows.shape[1])

    @property
    def measures(self) -> tuple[str, ...]:
        """The rows of a snapshot's centralities."""
        measures = self.model.centralities.measures
        return measures if self.communities is None else measures + bridge_forms(measures)

    def fit(self, draw: Draw, rng: np.random.Generator, threads: Threads) -> Snapshot:
        rows, settings = self.rows.take(draw.rows), self.settings.reseeded(rng)
        return self.snapshot(*self.model.refit(rows, draw.design, settings, threads))

    def snapshot(self, weights: Floats, set_aside: Flags) -> Snapshot:
        measured = self.model.centralities.measure(weights, self.communities, self.categories)
        return Snapshot(self.pairs.values(weights), np.array(list(measured.values())), set_aside)


def correlation(a: Floats, b: Floats) -> float:
    """Pearson's correlation, and 0 if either is constant."""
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


def check_draws(limits: Limits, n_draws: int, kept: Pairs | None = None) -> None:
    """`kept` are the network's pairs, if each draw keeps a value for every one."""
    limits.check_work("max_draws", n_draws, "This would fit {} networks", "Ask for fewer")
    if kept is None:
        return
    what = "The result would list {} pairs"
    limits.check_work("max_listed_pairs", len(kept), what, "Use fewer nodes")
    n_values = n_draws * (len(kept) + 2 * len(MEASURES) * kept.n_nodes)
    limits.check_work("max_draw_cells", n_values, "The draws would hold {} values", "Ask for fewer")


def count_without_variance(
    names: list[str], from_the_start: Flags, by_draw: Sequence[Flags], draws: str
) -> tuple[int, list[Notice]]:
    """Count the draws in which a node lost its variance. `draws` is the notice's word for them."""
    lost = np.array(by_draw) & ~from_the_start
    if not (count := int(lost.any(axis=1).sum())):
        return 0, []
    worst = np.argsort(-lost.sum(axis=0), kind="stable")[: lost.any(axis=0).sum()]
    message = (
        f"In {count} of {len(lost)} {draws} a node varied too little to have edges: "
        f"{listing([names[j] for j in worst])}."
    )
    return count, [Notice("draws-without-variance", message, "warning")]
