"""Every kind of job and of stored object, and how a compute process runs a job."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from app.ising import gibbs
from app.ising.elasso import ElassoSettings, estimate
from app.ising.layout import place_nodes
from app.kinds.base import Context, JobKind, Product, Spread
from app.kinds.classifier import CLASSIFIER_JOB
from app.kinds.dataset import DATASET
from app.kinds.evaluation import EVALUATION_JOB
from app.kinds.network import NETWORK_JOB
from app.parallel import Crew
from app.settings import Limits

JOB_KINDS: dict[str, JobKind[Any]] = {
    kind.name: kind for kind in (NETWORK_JOB, CLASSIFIER_JOB, EVALUATION_JOB)
}
OBJECT_TYPES = {DATASET.name: DATASET} | {name: kind.result for name, kind in JOB_KINDS.items()}


@dataclass(frozen=True)
class JobTask:
    """All that a job needs, so that the process that runs it never sees the database."""

    kind: str
    parameters: dict[str, Any]
    payloads: dict[str, bytes]  # by id
    limits: Limits

    def __call__(self, crew: Crew) -> Product | Spread[Any]:
        kind = JOB_KINDS[self.kind]
        parameters = kind.parameters.model_validate(self.parameters)
        inputs = {
            need.field: OBJECT_TYPES[need.kind].load(self.payloads[need.id])
            for need in kind.needs(parameters)
        }
        return kind.run(parameters, Context(self.limits, inputs, crew))


def warm_up() -> None:
    """Load the compiled kernels, or compile them, so that no job has to."""
    rng = np.random.default_rng(0)
    ones = sparse.csr_array(rng.random((20, 3)) < 0.5)
    model = estimate(ones, "abc", ElassoSettings()).model
    gibbs.sample(model, 1, rng)
    place_nodes(model)
