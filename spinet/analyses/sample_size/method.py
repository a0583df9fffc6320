"""Simulate rows from the network at each size, and estimate it again."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from spinet.analyses.common.simulation import RecoveryCounts, check_simulation, pool
from spinet.analyses.sample_size.schema import SampleSizeRequest, SampleSizeStudy
from spinet.core.arrays import Floats
from spinet.core.errors import InvalidInputError, listing, quoted
from spinet.core.notices import Notice
from spinet.core.operation import Context
from spinet.core.parallel import Threads
from spinet.core.tasks import SplitWork, split_draws
from spinet.networks.fitted import FittedNetwork
from spinet.networks.ising.estimation import idle_settings
from spinet.networks.model import Population
from spinet.networks.registry import model_for
from spinet.networks.request import NetworkRequest, refuse_foreign_fields
from spinet.networks.settings import FitSettings


@dataclass(frozen=True)
class SampleSizes:
    """The draws take the sizes in turn."""

    truth: Floats
    population: Population[Any]
    sizes: list[int]
    settings: FitSettings

    def draw(self, index: int, rng: np.random.Generator, threads: Threads) -> RecoveryCounts:
        rows = self.population.draw(self.sizes[index % len(self.sizes)], rng)
        weights, _ = model_for(self.settings.method).refit(rows, self.settings, threads)
        return RecoveryCounts.of(self.truth, weights)


def check(request: SampleSizeRequest, context: Context, network: FittedNetwork) -> None:
    sizes, p = request.sample_sizes, len(network.names)
    model = model_for(network.graph.settings["method"])
    if model.population is None:
        message = f"Rows cannot be simulated from this {model.title}. Use the method 'elasso'."
        raise InvalidInputError(message)
    if request.method and request.method not in model.methods:
        raise InvalidInputError(
            f"The method {quoted(request.method)} has no meaning for this {model.title}. Use "
            f"{listing(model.methods)}, or leave it out.",
            "/method",
        )
    refuse_foreign_fields(model.methods[0], request.model_dump(exclude_none=True))
    if p < 2:
        raise InvalidInputError("One node has no edges to recover. Use at least 2 nodes.")
    check_simulation(context.limits, max(sizes), p, len(sizes) * request.repeats)


def run(
    request: SampleSizeRequest, context: Context, network: FittedNetwork
) -> SplitWork[SampleSizeStudy]:
    graph, sizes = network.graph, request.sample_sizes
    given = NetworkRequest.model_validate({} if graph.n_rows is None else graph.settings).settings()
    asked = request.model_dump(include={"gamma", "rule", "method"}, exclude_none=True)
    settings = replace(given, min_sum=None, **asked)
    make_population = model_for(settings.method).population
    assert make_population
    rows = network.origin.rows if network.origin else None
    population = make_population(network.model, rows, np.random.default_rng(request.seed))
    study = SampleSizes(network.model.weights, population, sizes, settings)

    notices = idle_settings(settings) + population.notices + network.misfit_notices
    if given.min_sum:
        message = "The rows were simulated from the whole population, so min_sum was not applied."
        notices.append(Notice("min-sum-ignored", message))
    if graph.n_missing:
        message = "The simulated rows have no missing answers. With gaps, a study needs more rows."
        notices.append(Notice("complete-simulation", message))
    finish, shape = partial(_summarise, request, study, notices), (max(sizes), graph.n_nodes)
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
    fields = vars(study.settings) | {"seed": request.seed, "sizes": sizes, "notices": notices}
    if "rule" not in model_for(study.settings.method).own_fields:
        fields["rule"] = None
    return SampleSizeStudy.model_validate(request.model_dump() | fields)
