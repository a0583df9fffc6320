"""From rows to a network, by either method."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from spinet.core.arrays import Array, Flags, Integers
from spinet.core.errors import InvalidInputError
from spinet.core.notices import Notice
from spinet.core.parallel import ONE_THREAD, Threads
from spinet.networks.gaps import unshared_pairs
from spinet.networks.ising.diagnostics import diagnose, predictability
from spinet.networks.ising.elasso import join_slopes, regress_nodes
from spinet.networks.ising.imputation import Filled, fill_gaps
from spinet.networks.ising.model import IsingModel
from spinet.networks.ising.refit import refit
from spinet.networks.ising.rows import BinaryRows, GappedRows, IsingRows
from spinet.networks.ising.solver.choice import Choices, Search
from spinet.networks.ising.solver.patterns import MOST_COLUMNS, pack
from spinet.networks.model import Estimate
from spinet.networks.settings import MIN_ROWS, FitSettings

Method = Literal["elasso", "refit"]
METHODS: tuple[Method, ...] = get_args(Method)


@dataclass(frozen=True)
class Solution:
    model: IsingModel
    usable: Flags  # by node: it has at least two of each value
    lasso: Choices
    filled: Filled


def idle_settings(settings: FitSettings) -> list[Notice]:
    if settings.method != "refit" or (settings.rule == "and" and not settings.lambda_min):
        return []
    message = (
        "refit has one weight per pair and no lasso penalty. rule and lambda_min chose only the "
        "eLasso network that it started from."
    )
    return [Notice("start-only", message)]


def check_data(rows: IsingRows, settings: FitSettings) -> None:
    """Refuse data that is not worth an `estimate`. This is quick."""
    n_rows, n_columns = rows.shape
    if not 2 <= n_columns <= MOST_COLUMNS:
        bound = "at least 2" if n_columns < 2 else f"at most {MOST_COLUMNS:,}"
        raise InvalidInputError(f"A network needs {bound} binary columns, not {n_columns}.")
    if n_rows < MIN_ROWS:
        message = f"A network needs at least {MIN_ROWS} complete rows, not {n_rows}."
        raise InvalidInputError(message)
    if settings.min_sum and (sums := _highest_sums(rows)).min() < settings.min_sum:
        raise InvalidInputError(
            f"min_sum is {settings.min_sum}, but {np.sum(sums < settings.min_sum)} rows have a "
            f"lower sum (the lowest is {sums.min()}). Remove those rows, or lower min_sum.",
            "/min_sum",
        ).as_case("below-min-sum", lowest=int(sums.min()))


def _highest_sums(rows: IsingRows) -> Integers:
    return rows.sums() if isinstance(rows, BinaryRows) else rows.ones.sums() + rows.gaps.sums()


def solve(rows: IsingRows, settings: FitSettings, threads: Threads = ONE_THREAD) -> Solution:
    """The network alone. It takes any rows, so that no resample can end an analysis."""
    filled = fill_gaps(rows, settings)
    patterns = pack(filled.rows, 1 / filled.n_tables)
    search = Search(
        usable=~rows.lack_variance(),
        gamma=float(settings.gamma),
        lambda_min=float(settings.lambda_min or 0),
        min_sum=int(settings.min_sum or 0),
        inflation=filled.inflation,
    )
    lasso = regress_nodes(patterns, search, threads)
    model = join_slopes(lasso, settings.rule)
    if settings.method == "refit":
        model = refit(patterns, search, model, regressed=~np.isnan(lasso.lambdas))
    return Solution(model, search.usable, lasso, filled)


def estimate(
    rows: IsingRows, names: Sequence[str], settings: FitSettings, threads: Threads = ONE_THREAD
) -> Estimate[IsingModel]:
    """The network, and what a researcher should know about it."""
    check_data(rows, settings)
    solution = solve(rows, settings, threads)
    model, lasso, filled = solution.model, solution.lasso, solution.filled
    slopes, lambdas = lasso.coefficients[:, :-1], lasso.lambdas
    if settings.method == "refit":
        slopes, lambdas = model.weights, np.full(model.size, np.nan)
    node_fields = {
        "threshold": model.thresholds,
        "prevalence": filled.rows.totals() / len(filled.rows),
        "lambda": lambdas,  # NaN for a node that was set aside, and for all after a refit
        "predictability": predictability(
            rows, filled.rows, slopes, model.thresholds, settings.min_sum
        ),
        "set_aside": np.isnan(lasso.lambdas),
        **_descriptives(rows),
    }
    if isinstance(rows, GappedRows):
        node_fields["share_imputed"] = rows.gaps.totals() / len(rows)
        if filled.n_tables > 1:  # filled values would hide copies and separation
            n_empty = (rows.pair_tables() == 0).sum(axis=(0, 1))
            lasso = lasso._replace(empty_cells=n_empty * np.isfinite(filled.inflation))
    findings = [
        *unshared_pairs(names, np.isinf(filled.inflation), solution.usable),
        *diagnose(names, solution.usable, lasso, model.weights),
    ]
    return Estimate(model, node_fields, [*idle_settings(settings), *findings])


def _descriptives(rows: IsingRows) -> dict[str, Array]:
    if isinstance(rows, GappedRows):
        n_ones, n_answered = rows.ones.totals(), len(rows) - rows.gaps.totals()
    else:
        n_ones, n_answered = rows.totals(), np.full(rows.n_columns, len(rows))
    return {"n_answered": n_answered, "mean": n_ones / np.where(n_answered, n_answered, np.nan)}
