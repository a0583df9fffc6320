"""eLasso (van Borkulo and others 2014), as the R package IsingFit computes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from app.arrays import Floats
from app.checks import check_choice, check_number
from app.errors import InvalidInputError
from app.ising.diagnostics import diagnose
from app.ising.model import IsingModel
from app.ising.solver.path import Choices, Search, choose_points
from app.ising.solver.patterns import column_totals, pack
from app.notices import Notice
from app.parallel import Progress, map_in_threads, no_progress

Rule = Literal["and", "or"]

MIN_ROWS = 4  # two of each value
_MOST_BLOCKS = 64


@dataclass(frozen=True)
class ElassoSettings:
    gamma: float = 0.25
    rule: Rule = "and"
    min_sum: int | None = None
    lambda_min: float | None = None

    def __post_init__(self) -> None:
        check_number("gamma", self.gamma, 0)
        check_choice("rule", self.rule, ("and", "or"))
        check_number("min_sum", self.min_sum, 0, whole=True)
        check_number("lambda_min", self.lambda_min, 0)


@dataclass(frozen=True)
class ElassoFit:
    model: IsingModel
    slopes: Floats  # (p, p): row j is node j's own regression
    lambdas: Floats  # NaN for a node that was set aside
    prevalences: Floats
    notices: list[Notice]


def check_data(ones: sparse.csr_array, settings: ElassoSettings) -> None:
    """Refuse data that `estimate` cannot use. This is quick."""
    n_rows, n_columns = ones.shape
    if n_columns < 2:
        raise InvalidInputError(f"A network needs at least 2 binary columns, not {n_columns}.")
    if n_rows < MIN_ROWS:
        raise InvalidInputError(f"A network needs at least {MIN_ROWS} complete rows, not {n_rows}.")
    sums = np.diff(ones.indptr)
    if settings.min_sum and sums.min() < settings.min_sum:
        raise InvalidInputError(
            f"min_sum is {settings.min_sum}, but {np.sum(sums < settings.min_sum)} rows have a "
            f"lower sum (the lowest is {sums.min()}). Remove those rows, or lower min_sum.",
            "/min_sum",
        )


def estimate(
    ones: sparse.csr_array,
    names: Sequence[str],
    settings: ElassoSettings,
    n_threads: int = 1,
    progress: Progress = no_progress,
) -> ElassoFit:
    """Estimate a network from an (n, p) matrix that has sorted indices and stores only its ones."""
    check_data(ones, settings)
    n_rows, p = ones.shape
    patterns = pack(ones)
    totals = column_totals(patterns)
    search = Search(
        usable=np.minimum(totals, n_rows - totals) >= 2,
        gamma=float(settings.gamma),
        lambda_min=float(settings.lambda_min or 0),
        min_sum=int(settings.min_sum or 0),
    )
    choices = Choices.blank(p)
    map_in_threads(
        lambda nodes: choose_points(patterns, search, nodes, choices),
        np.array_split(np.arange(p), min(p, _MOST_BLOCKS)),
        n_threads,
        progress,
    )

    slopes, thresholds = choices.coefficients[:, :-1], choices.coefficients[:, -1]
    weights = (slopes + slopes.T) / 2
    if settings.rule == "and":
        weights[(slopes == 0) | (slopes.T == 0)] = 0.0
    return ElassoFit(
        model=IsingModel(weights, thresholds.copy()),
        slopes=slopes,
        lambdas=choices.lambdas,
        prevalences=totals / n_rows,
        notices=list(diagnose(names, search.usable, choices, weights)),
    )
