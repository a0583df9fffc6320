"""Every kind of job and of stored object, and how a compute process runs a job."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from app.kinds.analyses.bootstrap import BOOTSTRAP_JOB
from app.kinds.analyses.comparison import COMPARISON_JOB
from app.kinds.analyses.interventions import INTERVENTION_JOB
from app.kinds.analyses.recovery import RECOVERY_JOB
from app.kinds.analyses.sample_size import SAMPLE_SIZE_JOB
from app.kinds.analyses.stability import STABILITY_JOB
from app.kinds.base import Context, JobKind, NewObject, SplitWork
from app.kinds.classifier import CLASSIFIER_JOB
from app.kinds.dataset import DATASET
from app.kinds.evaluation import EVALUATION_JOB
from app.kinds.network import NETWORK_JOB
from spinet.core.limits import Limits
from spinet.core.parallel import Threads, limit_blas
from spinet.multilabel import anchors
from spinet.networks.centrality import centralities
from spinet.networks.ising import enumeration, gibbs, inference
from spinet.networks.ising.estimation import FitSettings, estimate
from spinet.networks.ising.model import IsingModel
from spinet.networks.ising.rows import BinaryRows
from spinet.networks.layout import place_nodes

JOB_KINDS: dict[str, JobKind[Any]] = {
    kind.name: kind
    for kind in (
        NETWORK_JOB,
        BOOTSTRAP_JOB,
        STABILITY_JOB,
        COMPARISON_JOB,
        INTERVENTION_JOB,
        SAMPLE_SIZE_JOB,
        RECOVERY_JOB,
        CLASSIFIER_JOB,
        EVALUATION_JOB,
    )
}
OBJECT_TYPES = {DATASET.name: DATASET} | {name: kind.result for name, kind in JOB_KINDS.items()}


@dataclass(frozen=True)
class JobTask:
    """All that a job needs, so that the process that runs it never sees the database."""

    kind: str
    parameters: dict[str, Any]
    payloads: dict[str, bytes]  # by id
    limits: Limits

    def __call__(self, threads: Threads) -> NewObject | SplitWork[Any]:
        threads.progress(0, 1)  # which starts the clock of its time limit
        kind = JOB_KINDS[self.kind]
        parameters = kind.parameters.model_validate(self.parameters)
        _, inputs = kind.gather(
            parameters, lambda need: OBJECT_TYPES[need.kind].load(self.payloads[need.id])
        )
        return kind.run(parameters, Context(self.limits, inputs, threads))


def warm_up() -> None:
    """Load the compiled kernels, or compile them, so that no job has to."""
    limit_blas(1)
    estimate(BinaryRows.of(np.tri(20, 3, -8)), "abc", FitSettings(method="refit"))
    warm_up_queries()


def warm_up_queries() -> None:
    """Those that the API runs itself."""
    model, rng = IsingModel(1 - np.eye(3), np.zeros(3)), np.random.default_rng(0)
    centralities(model.weights)
    place_nodes(model.weights)
    for engine in (enumeration, gibbs):
        engine.sample(model, 1, rng)
    inference.predict(model, np.array([[np.nan, 0, 1]]), seed=0)
    anchors.warm_up()
