"""From rows to a Gaussian network (Epskamp and Fried 2018), as qgraph's EBICglasso."""

from dataclasses import dataclass

import numpy as np

from spinet.compute.threads import Progress, no_progress
from spinet.core.arrays import Flags, Floats
from spinet.maths.gaussian.choice import choose_point
from spinet.maths.gaussian.correlation import (
    completed,
    correlate,
    is_positive_definite,
    nearest_correlations,
)
from spinet.maths.gaussian.glasso import Point
from spinet.maths.gaussian.model import GaussianModel, GaussianSettings, NumberRows
from spinet.maths.gaussian.polychoric import latent_correlations


@dataclass(frozen=True)
class Solution:
    """The matrices are those of the usable items alone."""

    usable: Flags
    n_rows: float  # the mean over the pairs
    observed: Floats  # correlations, with NaN for the unknown
    correlations: Floats  # those that were fitted
    was_mended: bool
    point: Point

    @property
    def model(self) -> GaussianModel:
        return GaussianModel.of_precision(self.on_all_nodes(self.point.precision))

    def predictability(self) -> Floats:
        """The share of each node's variance that its neighbours explain. NaN if it is constant."""
        residuals = self.point.precision / self.point.precision.diagonal()
        explained = np.full(len(self.usable), np.nan)
        explained[self.usable] = 1 - (residuals * (self.correlations @ residuals)).sum(axis=0)
        return explained

    def on_all_nodes(self, matrix: Floats) -> Floats:
        whole = np.eye(len(self.usable))
        whole[np.ix_(self.usable, self.usable)] = matrix
        return whole


def solve(
    rows: NumberRows, settings: GaussianSettings, progress: Progress = no_progress
) -> Solution:
    """Estimate the network. Any rows will do, so that no resample can end an analysis.

    Parameters
    ----------
    rows : NumberRows
        Each correlation uses the rows that answer both of its items.
    settings : GaussianSettings
    progress : callable
        It is told how many penalties are done.
    """
    usable = ~rows.lack_variance()
    values, p = rows.values[:, usable], int(usable.sum())
    if p < 2:
        return Solution(usable, len(rows), np.eye(p), np.eye(p), False, Point(0, np.eye(p), True))
    observed = correlate(values, by_rank=settings.correlation == "spearman")
    if settings.correlation == "polychoric":
        observed = latent_correlations(values, observed)
    unknown = np.isnan(observed)
    correlations = completed(observed, unknown)
    if needs_mending := not is_positive_definite(correlations):
        correlations = nearest_correlations(correlations)
    n_answers = np.count_nonzero(~np.isnan(values), axis=1)
    n_rows = max(float(n_answers @ (n_answers - 1)) / (p * (p - 1)), 1.0)
    point = choose_point(
        correlations, unknown, n_rows, settings.gamma, settings.lambda_min or 0, progress
    )
    return Solution(usable, n_rows, observed, correlations, needs_mending, point)
