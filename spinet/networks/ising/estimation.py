"""From rows to a network, by either method."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from spinet.core.arrays import Flags, Floats
from spinet.core.checks import check_choice, check_number
from spinet.core.errors import InvalidInputError
from spinet.core.notices import Notice
from spinet.core.parallel import ONE_THREAD, Threads
from spinet.networks.ising.diagnostics import diagnose, predictability
from spinet.networks.ising.elasso import Rule, join_slopes, regress_nodes
from spinet.networks.ising.model import IsingModel
from spinet.networks.ising.refit import refit
from spinet.networks.ising.rows import BinaryRows
from spinet.networks.ising.solver.choice import Choices, Search
from spinet.networks.ising.solver.patterns import MOST_COLUMNS, pack

Method = Literal["elasso", "refit"]

MIN_ROWS = 4  # two of each value


@dataclass(frozen=True)
class FitSettings:
    gamma: float = 0.25
    rule: Rule = "and"
    min_sum: int | None = None
    lambda_min: float | None = None
    method: Method = "elasso"

    def __post_init__(self) -> None:
        check_number("gamma", self.gamma, 0)
        check_choice("rule", self.rule, ("and", "or"))
        check_number("min_sum", self.min_sum, 0, whole=True)
        check_number("lambda_min", self.lambda_min, 0)
        check_choice("method", self.method, ("elasso", "refit"))

    def notices(self) -> list[Notice]:
        if self.method == "elasso" or (self.rule == "and" and not self.lambda_min):
            return []
        message = (
            "refit has one weight per pair and no lasso penalty. rule and lambda_min chose only "
            "the eLasso network that it started from."
        )
        return [Notice("start-only", message)]


@dataclass(frozen=True)
class Solution:
    model: IsingModel
    usable: Flags  # by node: it has at least two of each value
    lasso: Choices


@dataclass(frozen=True)
class Fit:
    model: IsingModel
    lambdas: Floats  # NaN for a node that was set aside, and for all after a refit
    prevalences: Floats
    predictability: Floats
    notices: list[Notice]


def check_data(rows: BinaryRows, settings: FitSettings) -> None:
    """Refuse data that is not worth an `estimate`. This is quick."""
    if not 2 <= rows.n_columns <= MOST_COLUMNS:
        bound = "at least 2" if rows.n_columns < 2 else f"at most {MOST_COLUMNS:,}"
        raise InvalidInputError(f"A network needs {bound} binary columns, not {rows.n_columns}.")
    if len(rows) < MIN_ROWS:
        message = f"A network needs at least {MIN_ROWS} complete rows, not {len(rows)}."
        raise InvalidInputError(message)
    if settings.min_sum and (sums := rows.sums()).min() < settings.min_sum:
        raise InvalidInputError(
            f"min_sum is {settings.min_sum}, but {np.sum(sums < settings.min_sum)} rows have a "
            f"lower sum (the lowest is {sums.min()}). Remove those rows, or lower min_sum.",
            "/min_sum",
        )


def solve(rows: BinaryRows, settings: FitSettings, threads: Threads = ONE_THREAD) -> Solution:
    """The network alone. It takes any rows, so that no resample can end an analysis."""
    patterns = pack(rows)
    search = Search(
        usable=~rows.lack_variance(),
        gamma=float(settings.gamma),
        lambda_min=float(settings.lambda_min or 0),
        min_sum=int(settings.min_sum or 0),
    )
    lasso = regress_nodes(patterns, search, threads)
    model = join_slopes(lasso, settings.rule)
    if settings.method == "refit":
        model = refit(patterns, search, model, regressed=~np.isnan(lasso.lambdas))
    return Solution(model, search.usable, lasso)


def estimate(
    rows: BinaryRows, names: Sequence[str], settings: FitSettings, threads: Threads = ONE_THREAD
) -> Fit:
    """The network, and what a researcher should know about it."""
    check_data(rows, settings)
    solution = solve(rows, settings, threads)
    model, lasso = solution.model, solution.lasso
    slopes, lambdas = lasso.coefficients[:, :-1], lasso.lambdas
    if settings.method == "refit":
        slopes, lambdas = model.weights, np.full(model.size, np.nan)
    return Fit(
        model=model,
        lambdas=lambdas,
        prevalences=rows.totals() / len(rows),
        predictability=predictability(rows, slopes, model.thresholds, settings.min_sum),
        notices=[*settings.notices(), *diagnose(names, solution.usable, lasso, model.weights)],
    )
