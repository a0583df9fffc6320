"""Questions to a model. Each is answered per connected component: exactly if that is small."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np
from scipy.special import expit

from app.arrays import Array, Flags, Floats, Integers, Randomness
from app.errors import TooMuchWorkError
from app.ising import enumeration, gibbs
from app.ising.model import IsingModel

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
    values = np.where(unknown, 0.0, rows)
    fields = model.thresholds + values @ model.weights
    probabilities = expit(fields)
    partial = {i: model.components(unknown[i]) for i in np.nonzero(unknown.any(axis=1))[0].tolist()}
    components = [nodes for parts in partial.values() for nodes in parts]
    _check_effort(model, components, max_steps)
    for i, parts in partial.items():
        probabilities[i] = _marginalise(model, values[i], unknown[i], fields[i], parts, seed)
    return Answer(probabilities, all(map(is_small, components)))


def _marginalise(
    model: IsingModel,
    row: Floats,
    unknown: Flags,
    fields: Floats,
    components: list[Integers],
    seed: int,
) -> Floats:
    means, log_odds = np.empty(model.size), fields.copy()
    for at, nodes in enumerate(components):
        # Flipping a known neighbour multiplies the component's Z by the mean of exp(tilt . x).
        border = (model.weights[nodes].any(axis=0) & ~unknown).nonzero()[0]
        flips = 1 - 2 * row[border]
        tilts = flips[:, None] * model.weights[border[:, None], nodes]
        # Seeded afresh, so that a row's answer does not depend on the rest of its batch.
        part = model.part(nodes, fields)
        means[nodes], log_ratios = _engine(nodes).moments(part, tilts, [seed, at])
        log_odds[border] += flips * log_ratios
    return np.where(unknown, means, expit(log_odds))


def _check_effort(model: IsingModel, components: list[Integers], max_steps: float) -> None:
    """A step is one state listed, or one node updated."""
    steps = 0
    for nodes in components:
        if is_small(nodes):
            steps += (1 + int(np.count_nonzero(model.weights[nodes].any(axis=0)))) << len(nodes)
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
