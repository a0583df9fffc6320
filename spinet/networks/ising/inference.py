"""Questions to a model. Each is answered per connected component: exactly if that is small."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np
from scipy.special import expit

from spinet.core.arrays import Array, Floats, Integers, Randomness
from spinet.core.compiled import compiled
from spinet.core.errors import TooMuchWorkError
from spinet.networks.ising import enumeration, gibbs
from spinet.networks.ising.model import IsingModel

EXACT_NODES = 20

Value = TypeVar("Value")


@dataclass(frozen=True)
class Answer(Generic[Value]):
    value: Value
    exact: bool


class _Engine(Protocol):
    log_partition: Callable[[IsingModel, np.random.Generator], float]
    sample: Callable[[IsingModel, int, np.random.Generator], Array]
    moments: Callable[[IsingModel, Floats, Randomness], tuple[Floats, Floats]]


def log_partition(model: IsingModel, seed: int) -> Answer[float]:
    rng, components = np.random.default_rng(seed), model.components()
    total = sum(_engine(nodes).log_partition(model.part(nodes), rng) for nodes in components)
    return Answer(total, all(map(is_small, components)))


def sample(model: IsingModel, n: int, seed: int) -> Answer[Array]:
    """Draw (n, p) independent rows."""
    rng, components = np.random.default_rng(seed), model.components()
    rows = np.empty((n, model.size), np.uint8)
    for nodes in components:
        rows[:, nodes] = _engine(nodes).sample(model.part(nodes), n, rng)
    return Answer(rows, all(map(is_small, components)))


def predict(
    model: IsingModel, rows: Floats, seed: int, max_steps: float = math.inf
) -> Answer[Floats]:
    """P(node = 1 given the other known values), for (n, p) rows in which NaN is unknown."""
    unknown = np.isnan(rows)
    if not unknown.any():
        return Answer(expit(model.thresholds + rows @ model.weights), exact=True)
    log_odds = model.thresholds + np.where(unknown, 0.0, rows) @ model.weights
    partial = {i: model.components(unknown[i]) for i in np.nonzero(unknown.any(axis=1))[0].tolist()}
    components = [nodes for parts in partial.values() for nodes in parts]
    _check_effort(model, components, max_steps)

    means = np.empty(rows.shape)
    for i, parts in partial.items():
        for at, nodes in enumerate(parts):
            # Flipping a known neighbour multiplies the component's Z by the mean of exp(tilt . x).
            border, flips, tilts = _flips_around(model.weights, rows[i], nodes)
            part = model.part(nodes, log_odds[i])  # only the known nodes' entries change below
            # Seeded afresh, so that a row's answer does not depend on the rest of its batch.
            means[i][nodes], log_ratios = _engine(nodes).moments(part, tilts, [seed, at])
            log_odds[i][border] += flips * log_ratios
    return Answer(np.where(unknown, means, expit(log_odds)), all(map(is_small, components)))


@compiled
def _flips_around(weights: Floats, row: Floats, nodes: Integers) -> tuple[Integers, Floats, Floats]:
    """The known neighbours of `nodes`, the change that flips each, and its tilt on `nodes`."""
    size, n_found = len(row), 0
    border, flips, tilts = np.empty(size, np.int64), np.empty(size), np.empty((size, len(nodes)))
    for other in range(size):
        border[n_found], flips[n_found], is_tied = other, 1 - 2 * row[other], False
        for at in range(len(nodes)):
            tilts[n_found, at] = flips[n_found] * weights[nodes[at], other]
            is_tied |= weights[nodes[at], other] != 0
        n_found += is_tied and not math.isnan(row[other])
    return border[:n_found], flips[:n_found], tilts[:n_found]


def _check_effort(model: IsingModel, components: list[Integers], max_steps: float) -> None:
    """A step is one state listed, or one node updated."""
    steps = 0
    for nodes in components:
        if is_small(nodes):
            steps += (1 + model.count_neighbours(nodes)) << len(nodes)
        else:
            steps += len(nodes) * gibbs.CHAINS * (gibbs.SWEEPS + gibbs.KEPT_SWEEPS)
    if steps > max_steps:
        raise TooMuchWorkError(
            f"Summing over these unknown values takes {steps:,} steps, and one request may take "
            f"{max_steps:,.0f} (SPINET_MAX_INFERENCE_STEPS). Send fewer rows at a time.",
            "/rows",
        )


def is_small(nodes: Integers) -> bool:
    return len(nodes) <= EXACT_NODES


def _engine(nodes: Integers) -> _Engine:
    return enumeration if is_small(nodes) else gibbs
