"""One cell of the eLasso paper's recovery study."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from pydantic import Field

from spinet.analyses.common.analysis import Analysis
from spinet.analyses.common.simulation import (
    SCORES_EXAMPLE,
    RecoveryCounts,
    Scores,
    check_simulation,
    pool,
    recover,
)
from spinet.compute.tasks import SplitWork, split_draws
from spinet.compute.threads import Threads
from spinet.core.arrays import Array
from spinet.core.errors import InvalidInputError
from spinet.core.operation import Context
from spinet.core.schema import Concluding, Seeded, WithNotices, example
from spinet.maths.ising import gibbs
from spinet.maths.ising.model import IsingMethod, IsingModel, IsingSettings
from spinet.maths.ising.random_networks import RING_NEIGHBOURS, Family, random_model
from spinet.maths.settings import MIN_ROWS, Rule
from spinet.networks.request import Gamma
from spinet.networks.text.ising import idle_settings
from spinet.output.charts import bar_chart

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_HIGHEST_POWER = 20
_RATES = ("f1", "precision", "recall", "specificity", "weight_correlation", "strength_correlation")


class RecoveryRequest(Seeded):
    model_config = example(graph="random", connectivity=0.2, n_nodes=10, n_rows=500, repeats=100)

    graph: Family
    connectivity: float = Field(
        ge=0,
        le=_HIGHEST_POWER,
        description="The probability of an edge, the power of attachment, or the probability of "
        "rewiring.",
    )
    n_nodes: int = Field(ge=2)
    n_rows: int = Field(ge=MIN_ROWS)
    repeats: int = Field(100, ge=1)
    gamma: Gamma = 0.25
    rule: Rule = "and"
    method: IsingMethod = "elasso"


class RecoveryStudy(Scores, WithNotices, Concluding):
    model_config = example(
        notices=[],
        seed=1,
        graph="random",
        connectivity=0.2,
        n_nodes=10,
        n_rows=500,
        repeats=100,
        **SCORES_EXAMPLE,
        gamma=0.25,
        rule="and",
        method="elasso",
    )

    graph: Family
    connectivity: float
    n_nodes: int
    n_rows: int
    repeats: int
    gamma: float
    rule: Rule
    method: IsingMethod
    seed: int

    def conclude(self) -> str:
        size = f"From {self.n_rows:,} rows of {self.n_nodes} nodes"
        if self.precision is None:
            return f"{size}, no edge was found."
        return (
            f"{size}, {self.recall or 0:.0%} of the true edges were found, and "
            f"{self.precision:.0%} of those found were true."
        )


@dataclass(frozen=True)
class PaperCell:
    """A cell of the paper's study. Each draw has a new network."""

    family: Family
    connectivity: float
    n_nodes: int
    n_rows: int
    settings: IsingSettings = field(default_factory=IsingSettings)

    def simulate(self, rng: np.random.Generator) -> tuple[IsingModel, Array]:
        truth = random_model(self.family, self.connectivity, self.n_nodes, rng)
        return truth, gibbs.sample(truth, self.n_rows, rng)

    def draw(self, index: int, rng: np.random.Generator, threads: Threads) -> RecoveryCounts:
        return recover(*self.simulate(rng), self.settings, threads)


def check(request: RecoveryRequest, context: Context) -> None:
    if request.graph != "scale_free" and request.connectivity > 1:
        message = f"connectivity must be a number from 0 to 1, not {request.connectivity:g}."
        raise InvalidInputError(message, "/connectivity")
    if request.graph == "small_world" and request.n_nodes <= RING_NEIGHBOURS:
        message = f"A small world needs at least {RING_NEIGHBOURS + 1} nodes."
        raise InvalidInputError(message, "/n_nodes")
    check_simulation(context.limits, request.n_rows, request.n_nodes, request.repeats)


def run(request: RecoveryRequest, context: Context) -> SplitWork[RecoveryStudy]:
    settings = IsingSettings(method=request.method, gamma=request.gamma, rule=request.rule)
    cell = PaperCell(request.graph, request.connectivity, request.n_nodes, request.n_rows, settings)
    finish, shape = partial(_summarise, request, settings), (request.n_rows, request.n_nodes)
    return split_draws(cell.draw, request.repeats, request.seed, shape, finish)


def _summarise(
    request: RecoveryRequest, settings: IsingSettings, draws: list[RecoveryCounts]
) -> RecoveryStudy:
    return RecoveryStudy.model_validate(
        request.model_dump() | pool(draws) | {"notices": idle_settings(settings)}
    )


def table(study: RecoveryStudy) -> pd.DataFrame:
    return pd.DataFrame([{name: getattr(study, name) for name in Scores.model_fields}], dtype=float)


def draw(study: RecoveryStudy) -> Figure:
    names = [name.replace("_", " ").capitalize() for name in _RATES]
    meaning = f"Recovery from {study.n_rows:,} rows, over {study.repeats:,} networks"
    return bar_chart(names, [getattr(study, name) for name in _RATES], meaning)


ANALYSIS = Analysis(
    name="recovery_study",
    inputs={},
    collection="recovery-studies",
    description="How well an estimator recovers random networks, as in the eLasso paper.",
    request=RecoveryRequest,
    result=RecoveryStudy,
    check=check,
    run=run,
    table=table,
    figure=draw,
)
