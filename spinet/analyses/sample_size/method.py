"""Simulate rows from the network at each size, and estimate it again."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from spinet.analyses.common.simulation import RecoveryCounts, check_simulation, pool
from spinet.analyses.sample_size.schema import SampleSizeRequest, SampleSizeStudy, Target
from spinet.analyses.sample_size.search import (
    N_SIZES,
    PILOT_REPEATS,
    count_pilot_draws,
    sizes_around_answer,
)
from spinet.core.arrays import Floats
from spinet.core.errors import InvalidInputError, listing, quoted
from spinet.core.limits import Limits
from spinet.core.notices import Notice
from spinet.core.operation import Context
from spinet.core.parallel import Threads
from spinet.core.tasks import SplitWork, split_draws
from spinet.networks.fitted import FittedNetwork
from spinet.networks.ising.estimation import idle_settings
from spinet.networks.model import Population
from spinet.networks.registry import model_for
from spinet.networks.request import NetworkRequest, refuse_foreign_fields
from spinet.networks.settings import MIN_ROWS, FitSettings

_LARGEST_SEARCHED = 100_000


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
    if request.target and not network.graph.n_edges:
        raise InvalidInputError(
            "This network has no edges, so no number of rows can find a share of them. Start from "
            "one with a lower gamma, or import the network that you expect."
        )
    if sizes:
        check_simulation(context.limits, max(sizes), p, len(sizes) * request.repeats)
    else:
        most = _most_rows(context.limits, p)
        n_draws = N_SIZES * request.repeats + count_pilot_draws(most)
        check_simulation(context.limits, most, p, n_draws)


def run(
    request: SampleSizeRequest, context: Context, network: FittedNetwork
) -> SplitWork[SampleSizeStudy]:
    graph = network.graph
    given = NetworkRequest.model_validate({} if graph.n_rows is None else graph.settings).settings()
    asked = request.model_dump(include={"gamma", "rule", "method"}, exclude_none=True)
    settings = replace(given, min_sum=None, **asked)
    make_population = model_for(settings.method).population
    assert make_population
    rows = network.origin.rows if network.origin else None
    population = make_population(network.model, rows, np.random.default_rng(request.seed))
    study = SampleSizes(network.model.weights, population, request.sample_sizes or [], settings)
    if not study.sizes:
        is_enough = partial(_pilot_reaches_target, request, study, context.threads)
        most = _most_rows(context.limits, graph.n_nodes)
        study = replace(study, sizes=sizes_around_answer(is_enough, most))

    notices = idle_settings(settings) + population.notices + network.misfit_notices
    if given.min_sum:
        message = "The rows were simulated from the whole population, so min_sum was not applied."
        notices.append(Notice("min-sum-ignored", message))
    if graph.n_missing:
        message = "The simulated rows have no missing answers. With gaps, a study needs more rows."
        notices.append(Notice("complete-simulation", message))
    finish, shape = partial(_summarise, request, study, notices), (max(study.sizes), graph.n_nodes)
    return split_draws(study.draw, len(study.sizes) * request.repeats, request.seed, shape, finish)


def _most_rows(limits: Limits, n_nodes: int) -> int:
    return max(min(_LARGEST_SEARCHED, limits.max_rows, limits.max_cells // n_nodes), MIN_ROWS)


def _pilot_reaches_target(
    request: SampleSizeRequest, study: SampleSizes, threads: Threads, n_rows: int
) -> bool:
    """It stops as soon as too many samples have missed."""
    target, pilot = request.target, replace(study, sizes=[n_rows])
    assert target
    n_repeats, n_missed = min(PILOT_REPEATS, request.repeats), 0
    for repeat in range(n_repeats):
        threads.progress(0, 1)
        rng = np.random.default_rng([request.seed or 0, n_rows, repeat])
        n_missed += not _reaches(pilot.draw(0, rng, Threads(threads.count)), target)
        if (n_repeats - n_missed) / n_repeats < target.power:
            return False
    return True


def _reaches(counts: RecoveryCounts, target: Target) -> bool:
    return counts.n_both / counts.n_true >= target.recall


def _summarise(
    request: SampleSizeRequest,
    study: SampleSizes,
    notices: list[Notice],
    draws: list[RecoveryCounts],
) -> SampleSizeStudy:
    by_size = [draws[at :: len(study.sizes)] for at in range(len(study.sizes))]
    sizes = [{"n_rows": n} | pool(own) for n, own in zip(study.sizes, by_size, strict=True)]
    fields = vars(study.settings) | {"seed": request.seed, "sizes": sizes, "notices": notices}
    if "rule" not in model_for(study.settings.method).own_fields:
        fields["rule"] = None
    if target := request.target:
        powers = [sum(_reaches(draw, target) for draw in own) / len(own) for own in by_size]
        for size, power in zip(sizes, powers, strict=True):
            size["power"] = power
        enough = [n for n, power in zip(study.sizes, powers, strict=True) if power >= target.power]
        n_required = min(enough, default=None)
        fields |= {"target_recall": target.recall, "power": target.power, "n_required": n_required}
        fields["notices"] = notices + _at_an_end(n_required, study.sizes)
    return SampleSizeStudy.model_validate(request.model_dump() | fields)


def _at_an_end(n_required: int | None, sizes: list[int]) -> list[Notice]:
    if n_required is None:
        message = (
            f"No size up to {max(sizes):,} rows reached the target. Very weak edges take very many "
            "rows, so aim at a smaller share of the edges, or try larger sizes."
        )
        return [Notice("target-not-reached", message, "warning")]
    message = "The smallest size that was tried reached the target, so fewer rows may do."
    return [Notice("smallest-size-suffices", message)] if n_required == min(sizes) else []
