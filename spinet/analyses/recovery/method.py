"""Draw networks, simulate rows from each, and estimate it again."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from spinet.analyses.common.simulation import RecoveryCounts, check_simulation, pool, recover
from spinet.analyses.recovery.graphs import RING_NEIGHBOURS, Family, random_model
from spinet.analyses.recovery.schema import RecoveryRequest, RecoveryStudy
from spinet.core.arrays import Array
from spinet.core.checks import check_number
from spinet.core.operation import Context
from spinet.core.parallel import Threads
from spinet.core.tasks import SplitWork, split_draws
from spinet.networks.ising import gibbs
from spinet.networks.ising.estimation import idle_settings
from spinet.networks.ising.model import IsingModel
from spinet.networks.settings import FitSettings


@dataclass(frozen=True)
class PaperCell:
    """A cell of the paper's study. Each draw has a new network."""

    family: Family
    connectivity: float
    n_nodes: int
    n_rows: int
    settings: FitSettings = field(default_factory=FitSettings)

    def simulate(self, rng: np.random.Generator) -> tuple[IsingModel, Array]:
        truth = random_model(self.family, self.connectivity, self.n_nodes, rng)
        return truth, gibbs.sample(truth, self.n_rows, rng)

    def draw(self, index: int, rng: np.random.Generator, threads: Threads) -> RecoveryCounts:
        return recover(*self.simulate(rng), self.settings, threads)


def check(request: RecoveryRequest, context: Context) -> None:
    if request.graph != "scale_free":
        check_number("connectivity", request.connectivity, 0, 1)
    if request.graph == "small_world":
        check_number("n_nodes", request.n_nodes, RING_NEIGHBOURS + 1)
    check_simulation(context.limits, request.n_rows, request.n_nodes, request.repeats)


def run(request: RecoveryRequest, context: Context) -> SplitWork[RecoveryStudy]:
    settings = FitSettings(request.gamma, request.rule, method=request.method)
    cell = PaperCell(request.graph, request.connectivity, request.n_nodes, request.n_rows, settings)
    finish, shape = partial(_summarise, request, settings), (request.n_rows, request.n_nodes)
    return split_draws(cell.draw, request.repeats, request.seed, shape, finish)


def _summarise(
    request: RecoveryRequest, settings: FitSettings, draws: list[RecoveryCounts]
) -> RecoveryStudy:
    return RecoveryStudy.model_validate(
        request.model_dump() | pool(draws) | {"notices": idle_settings(settings)}
    )
