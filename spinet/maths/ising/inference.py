"""Questions to a model. Each is answered per connected component: exactly if that is small."""

import math
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from spinet.core.arrays import Array, Floats, Integers
from spinet.core.notices import Notice
from spinet.maths.ising import enumeration, gibbs, sampling
from spinet.maths.ising.model import IsingModel
from spinet.maths.ising.sampling import Budget, Settled

EXACT_NODES = 20

IN_DOUBT = Notice(
    "sampler-in-doubt",
    "This answer is simulated, and chains that began at opposite rows still disagree, so it may be "
    "far off. Try other seeds to see how far. It is exact where at most "
    f"{EXACT_NODES} connected nodes are unknown.",
    "warning",
)

_FURTHER_SWEEPS = 20  # which set apart the rows that were drawn from the same row of a pool

Value = TypeVar("Value")


@dataclass(frozen=True)
class Answer(Generic[Value]):
    value: Value
    exact: bool
    is_doubtful: bool = False

    @property
    def notices(self) -> list[Notice]:
        return [IN_DOUBT] if self.is_doubtful else []


class Summary(NamedTuple):
    chances: Floats
    sum_sd: float


@dataclass(frozen=True)
class Sampler:
    """For each component, its nodes, and a pool of its rows if it is too large to list."""

    model: IsingModel
    parts: list[tuple[Integers, Array | None]]

    def draw(self, n: int, rng: np.random.Generator) -> Array:
        rows = np.empty((n, self.model.size), np.uint8)
        for nodes, pool in self.parts:
            part = self.model.part(nodes)
            if pool is None:
                rows[:, nodes] = enumeration.sample(part, n, rng)
            else:
                drawn = pool[rng.integers(len(pool), size=n)]
                gibbs.advance(part, drawn, _FURTHER_SWEEPS, rng)
                rows[:, nodes] = drawn
        return rows


def sampler(
    model: IsingModel, rng: np.random.Generator, max_steps: float = Budget.steps
) -> Answer[Sampler]:
    parts, simulated, budget = [], [], Budget(max_steps)
    for nodes in model.components():
        if not is_small(nodes):
            simulated.append(sampling.means(model.part(nodes), rng, budget))
        parts.append((nodes, None if is_small(nodes) else simulated[-1].rows))
    return _answer(Sampler(model, parts), simulated)


def sample(model: IsingModel, n: int, seed: int, max_steps: float = Budget.steps) -> Answer[Array]:
    """Draw (n, p) independent rows."""
    rng = np.random.default_rng(seed)
    source = sampler(model, rng, max_steps)
    return Answer(source.value.draw(n, rng), source.exact, source.is_doubtful)


def log_partition(model: IsingModel, seed: int, max_steps: float = Budget.steps) -> Answer[float]:
    rng, total, simulated, budget = np.random.default_rng(seed), 0.0, [], Budget(max_steps)
    for nodes in model.components():
        if is_small(nodes):
            total += enumeration.distribution(model.part(nodes))[1]
        else:
            simulated.append(sampling.log_partition(model.part(nodes), rng, budget))
            total += float(simulated[-1].value)
    return _answer(total, simulated)


def summary(
    model: IsingModel, min_sum: int, seed: int, budget: Budget | None = None
) -> Answer[Summary]:
    """Compute each node's chance and the sum's SD, among the rows with at least `min_sum`."""
    rng, chances, variance = np.random.default_rng(seed), np.empty(model.size), 0.0
    simulated, budget = [], budget or Budget()
    for nodes in independent_parts(model, min_sum):
        if is_small(nodes):
            probabilities, _ = enumeration.distribution(model.part(nodes), min_sum)
            chances[nodes] = enumeration.joint_chances(probabilities)[1 << np.arange(len(nodes))]
            sums = np.bitwise_count(np.arange(len(probabilities)))
            variance += probabilities @ (sums - chances[nodes].sum()) ** 2
        else:
            simulated.append(sampling.means(model.part(nodes), rng, budget, min_sum=min_sum))
            chances[nodes] = simulated[-1].value
            variance += simulated[-1].rows.sum(axis=1).var()
    return _answer(Summary(chances, math.sqrt(variance)), simulated)


def independent_parts(model: IsingModel, min_sum: int) -> list[Integers]:
    """Selection on the sum ties all nodes together, also those that no edge joins."""
    return [np.arange(model.size)] if min_sum else model.components()


def is_small(nodes: Integers) -> bool:
    return len(nodes) <= EXACT_NODES


def _answer(value: Value, simulated: list[Settled]) -> Answer[Value]:
    return Answer(value, not simulated, any(settled.is_doubtful for settled in simulated))
