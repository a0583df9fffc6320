"""One cell of the eLasso paper's recovery study."""

from functools import partial
from typing import Any

from pydantic import BaseModel, Field

from app.kinds.analyses.common import (
    analysis_example,
    check_draws,
    split_draws,
)
from app.kinds.base import (
    Context,
    JobKind,
    NewObject,
    ObjectType,
    Seeded,
    SplitWork,
    Stored,
    example,
)
from app.kinds.network import Gamma
from spinet.core.checks import check_number
from spinet.core.limits import Limits
from spinet.networks.ising.analyses.graphs import RING_NEIGHBOURS, Family
from spinet.networks.ising.analyses.recovery import PaperCell, RecoveryCounts, pool
from spinet.networks.ising.elasso import Rule
from spinet.networks.ising.estimation import MIN_ROWS, FitSettings, Method

_HIGHEST_POWER = 20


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
    method: Method = "elasso"


class Scores(BaseModel):
    """Rates come from the counts of all repeats together. A rate out of nothing is null."""

    f1: float | None
    precision: float | None
    recall: float | None
    specificity: float | None
    weight_error: float = Field(description="The root mean square, over all pairs.")
    weight_correlation: float = Field(description="The mean over repeats; 0 for an empty network.")
    strength_correlation: float


SCORES_EXAMPLE = {"f1": 0.7, "precision": 0.98, "recall": 0.55, "specificity": 0.99} | {
    "weight_error": 0.2,
    "weight_correlation": 0.9,
    "strength_correlation": 0.85,
}


class RecoveryStudy(Scores, Stored):
    model_config = example(
        **analysis_example(graph="random", connectivity=0.2, n_nodes=10, n_rows=500, repeats=100),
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
    method: Method
    seed: int


RECOVERY_STUDY = ObjectType("recovery_study", "recovery-studies", RecoveryStudy, RecoveryStudy)


def check_simulation(limits: Limits, n_rows: int, n_nodes: int, n_draws: int) -> None:
    cure = "Ask for fewer"
    limits.check_work("max_nodes", n_nodes, "The network would have {} nodes", cure)
    limits.check_work("max_rows", n_rows, "A simulated table would have {} rows", cure)
    limits.check_work("max_cells", n_rows * n_nodes, "A simulated table would have {} cells", cure)
    check_draws(limits, n_draws)


def _check(request: RecoveryRequest, context: Context) -> RecoveryRequest:
    if request.graph != "scale_free":
        check_number("connectivity", request.connectivity, 0, 1)
    if request.graph == "small_world":
        check_number("n_nodes", request.n_nodes, RING_NEIGHBOURS + 1)
    check_simulation(context.limits, request.n_rows, request.n_nodes, request.repeats)
    return request.with_seed()


def _run(request: RecoveryRequest, context: Context) -> SplitWork[Any]:
    settings = FitSettings(request.gamma, request.rule, method=request.method)
    cell = PaperCell(request.graph, request.connectivity, request.n_nodes, request.n_rows, settings)
    finish, shape = partial(_product, request, settings), (request.n_rows, request.n_nodes)
    return split_draws(cell.draw, request.repeats, request.seed, shape, finish)


def _product(
    request: RecoveryRequest, settings: FitSettings, draws: list[RecoveryCounts]
) -> NewObject:
    return RECOVERY_STUDY.product(
        request.model_dump() | pool(draws) | {"notices": settings.notices()}
    )


RECOVERY_JOB = JobKind(RECOVERY_STUDY, RecoveryRequest, lambda request: [], _check, _run)
