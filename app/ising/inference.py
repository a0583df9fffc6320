"""Questions to a model. Each is answered per connected component: exactly if that is small."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np
from scipy.special import expit

from app.arrays import Array, Floats, Integers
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
    moments: Callable[[IsingModel, Floats, np.random.Generator], tuple[Floats, Floats]]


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
    fields = model.thresholds + np.nan_to_num(rows) @ model.weights
    probabilities = expit(fields)
    partial = {int(i): model.components(unknown[i]) for i in np.flatnonzero(unknown.any(axis=1))}
    components = [nodes for parts in partial.values() for nodes in parts]
    _check_effort(model, components, max_steps)
    for i, parts in partial.items():
        # A generator per row: its answer does not depend on the rest of the batch.
        rng = np.random.default_rng(seed)
        probabilities[i] = _marginalise(model, rows[i], fields[i], parts, rng)
    return Answer(probabilities, all(map(is_small, components)))


def _marginalise(
    model: IsingModel,
    row: Floats,
    fields: Floats,
    components: list[Integers],
    rng: np.random.Generator,
) -> Floats:
    probabilities, log_odds, known = np.empty(model.size), fields.copy(), ~np.isnan(row)
    for nodes in components:
        # Flipping a known neighbour multiplies the component's Z by the mean of exp(tilt . x).
        border = np.flatnonzero(known & model.weights[nodes].any(axis=0))
        flips = 1 - 2 * row[border]
        tilts = flips[:, None] * model.weights[np.ix_(border, nodes)]
        means, log_ratios = _engine(nodes).moments(model.part(nodes, fields), tilts, rng)
        probabilities[nodes] = means
        log_odds[border] += flips * log_ratios
    probabilities[known] = expit(log_odds[known])
    return probabilities


def _check_effort(model: IsingModel, components: list[Integers], max_steps: float) -> None:
    """A step is one state listed, or one node updated."""
    steps = 0
    for nodes in components:
        if is_small(nodes):
            steps += int(1 + model.weights[nodes].any(axis=0).sum()) << len(nodes)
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
