"""Simulate rows from the network at each size, and estimate it again."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from spinet.analyses.common.ising_only import require_ising
from spinet.analyses.common.simulation import RecoveryCounts, check_simulation, pool, recover
from spinet.analyses.sample_size.schema import SampleSizeRequest, SampleSizeStudy
from spinet.core.errors import InvalidInputError
from spinet.core.notices import Notice
from spinet.core.operation import Context
from spinet.core.parallel import Threads
from spinet.core.tasks import SplitWork, split_draws
from spinet.networks.fitted import FittedNetwork
from spinet.networks.ising import inference
from spinet.networks.ising.estimation import idle_settings
from spinet.networks.ising.model import IsingModel
from spinet.networks.settings import FitSettings


@dataclass(frozen=True)
class SampleSizes:
    """The draws take the sizes in turn."""

    truth: IsingModel
    sizes: list[int]
    settings: FitSettings

    def draw(self, index: int, rng: np.random.Generator, threads: Threads) -> RecoveryCounts:
        size = self.sizes[index % len(self.sizes)]
        values = inference.sample(self.truth, size, int(rng.integers(2**63))).value
        return recover(self.truth, values, self.settings, threads)


def check(request: SampleSizeRequest, context: Context, network: FittedNetwork) -> None:
    sizes, p = request.sample_sizes, require_ising(network, "A study of sample sizes").size
    if p < 2:
        raise InvalidInputError("One node has no edges to recover. Use at least 2 nodes.")
    check_simulation(context.limits, max(sizes), p, len(sizes) * request.repeats)


def run(
    request: SampleSizeRequest, context: Context, network: FittedNetwork
) -> SplitWork[SampleSizeStudy]:
    truth = require_ising(network, "A study of sample sizes")
    own, sizes = network.origin.settings if network.origin else FitSettings(), request.sample_sizes
    asked = request.model_dump(include={"gamma", "rule", "method"}, exclude_none=True)
    study = SampleSizes(truth, sizes, replace(own, min_sum=None, **asked))
    notices = idle_settings(study.settings)
    if own.min_sum:
        message = "The rows were simulated from the whole population, so min_sum was not applied."
        notices.append(Notice("min-sum-ignored", message))
    finish, shape = partial(_summarise, request, study, notices), (max(sizes), truth.size)
    return split_draws(study.draw, len(sizes) * request.repeats, request.seed, shape, finish)


def _summarise(
    request: SampleSizeRequest,
    study: SampleSizes,
    notices: list[Notice],
    draws: list[RecoveryCounts],
) -> SampleSizeStudy:
    sizes = [
        {"n_rows": n} | pool(draws[at :: len(study.sizes)]) for at, n in enumerate(study.sizes)
    ]
    fields = vars(study.settings) | {"sizes": sizes, "notices": notices}
    return SampleSizeStudy.model_validate(request.model_dump() | fields)
