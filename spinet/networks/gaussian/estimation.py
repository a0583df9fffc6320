"""From rows to a Gaussian network (Epskamp and Fried 2018), and what to know about it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import norm

from spinet.core.arrays import Array, Flags, Floats
from spinet.core.errors import InvalidInputError, listing
from spinet.core.notices import Notice
from spinet.core.parallel import ONE_THREAD, Progress, Threads, no_progress
from spinet.networks.gaps import unshared_pairs
from spinet.networks.gaussian.choice import choose_point
from spinet.networks.gaussian.correlation import correlate
from spinet.networks.gaussian.definite import completed, is_positive_definite, nearest_correlations
from spinet.networks.gaussian.glasso import Point, largest_penalty
from spinet.networks.gaussian.model import GaussianModel
from spinet.networks.gaussian.polychoric import latent_correlations
from spinet.networks.gaussian.rows import NumberRows
from spinet.networks.model import Estimate
from spinet.networks.settings import MIN_ROWS, FitSettings

_DENSE = 0.1  # as a share of the largest penalty
_IDENTICAL = 0.9998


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

    def on_all_nodes(self, matrix: Floats) -> Floats:
        whole = np.eye(len(self.usable))
        whole[np.ix_(self.usable, self.usable)] = matrix
        return whole


def check_data(rows: NumberRows, settings: FitSettings) -> None:
    if len(rows) < MIN_ROWS:
        raise InvalidInputError(f"A network needs at least {MIN_ROWS} rows, not {len(rows)}.")


def solve(rows: NumberRows, settings: FitSettings, progress: Progress = no_progress) -> Solution:
    """It takes any rows, so that no resample can end an analysis."""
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


def estimate(
    rows: NumberRows, names: Sequence[str], settings: FitSettings, threads: Threads = ONE_THREAD
) -> Estimate[GaussianModel]:
    check_data(rows, settings)
    solution = solve(rows, settings, threads.progress)
    precision, correlations = solution.point.precision, solution.correlations
    residuals = precision / precision.diagonal()  # by column: a node less its regression
    explained = np.full(len(names), np.nan)
    explained[solution.usable] = 1 - (residuals * (correlations @ residuals)).sum(axis=0)
    node_fields = {
        "lambda": np.where(solution.usable, solution.point.penalty, np.nan),
        "predictability": explained,
        "set_aside": ~solution.usable,
        **_descriptives(rows.values),
    }
    unknown = np.isnan(solution.on_all_nodes(solution.observed))
    notices = [*unshared_pairs(names, unknown, solution.usable), *_diagnose(names, solution)]
    return Estimate(solution.model, node_fields, notices)


def _descriptives(values: Floats) -> dict[str, Array]:
    n_answered = np.count_nonzero(~np.isnan(values), axis=0)
    mean = np.nansum(values, axis=0) / np.where(n_answered, n_answered, np.nan)
    deviations = np.where(np.isnan(values), 0, values - mean).T
    spread = np.array([norm(own, check_finite=False) for own in deviations])  # cannot overflow
    return {
        "n_answered": n_answered,
        "mean": mean,
        "sd": spread / np.sqrt(np.where(n_answered > 1, n_answered - 1, np.nan)),
        "lowest": np.fmin.reduce(values),
        "highest": np.fmax.reduce(values),
    }


def _diagnose(names: Sequence[str], solution: Solution) -> Iterator[Notice]:
    p, point = len(solution.correlations), solution.point
    if constant := [
        name for name, varies in zip(names, solution.usable, strict=True) if not varies
    ]:
        message = f"These nodes are constant, so they have no edges: {listing(constant, 30)}."
        yield Notice("no-variance", message)
    copies = np.triu(np.abs(solution.on_all_nodes(solution.observed)) > _IDENTICAL, k=1)
    if pairs := [(names[j], names[k]) for j, k in np.argwhere(copies)]:
        message = (
            f"These pairs correlate perfectly: {listing(pairs, 30)}. Their weight is limited only "
            "by the penalty. Exclude one of each pair."
        )
        yield Notice("identical-columns", message)
    if p > 1 and solution.n_rows <= p:
        message = (
            f"There are {p} items, and a pair is answered in only {solution.n_rows:.0f} rows. So "
            "few rows cannot tell most edges from chance. Use more rows, or fewer items."
        )
        yield Notice("more-items-than-rows", message, "warning")
    if solution.was_mended:
        change = np.nanmax(np.abs(solution.correlations - solution.observed))
        message = (
            "The correlation matrix is not positive definite, so the nearest one that is was used. "
            f"The largest change of a correlation was {change:.3f}. Few rows, an item that others "
            "determine, many gaps and polychoric correlations of rare answers all cause this."
        )
        yield Notice("not-positive-definite", message, "warning")
    if point.penalty < _DENSE * largest_penalty(solution.correlations, np.isnan(solution.observed)):
        message = (
            "The chosen penalty is under a tenth of the largest, so the network is dense, and its "
            "weakest edges are often false. The bootstrap shows which of them hold."
        )
        yield Notice("dense-network", message, "warning")
    if not point.has_converged:
        message = "The solver stopped short of the optimum, so the weights are approximate."
        yield Notice("not-converged", message)
    if not np.triu(point.precision, k=1).any():
        message = "No edge passed the EBIC. More rows or a lower gamma may find some."
        yield Notice("empty-network", message)
