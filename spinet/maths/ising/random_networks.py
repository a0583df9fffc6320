"""The random networks of the eLasso paper's recovery study.

The paper does not give its generator. This one is a reconstruction, fitted to its Table S2.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np

from spinet.core.arrays import Flags
from spinet.maths.ising.model import IsingModel

Family = Literal["random", "scale_free", "small_world"]

RING_NEIGHBOURS = 4


def random_model(
    family: Family, connectivity: float, p: int, rng: np.random.Generator
) -> IsingModel:
    linked = np.triu(_GRAPHS[family](connectivity, p, rng), k=1)
    upper = np.where(linked, np.abs(rng.normal(size=(p, p))), 0.0)
    weights = upper + upper.T
    strength = weights.sum(axis=1)
    return IsingModel(weights, -np.abs(rng.normal(strength / 2, strength / 6)))


def _random(probability: float, p: int, rng: np.random.Generator) -> Flags:
    return rng.random((p, p)) < probability


def _scale_free(power: float, p: int, rng: np.random.Generator) -> Flags:
    """Each new node brings one edge, to a node drawn in proportion to its degree ** power."""
    linked, degrees = np.zeros((p, p), bool), np.zeros(p)
    for new in range(1, p):
        appeal = degrees[:new].clip(min=1) ** power
        old = rng.choice(new, p=appeal / appeal.sum())
        linked[old, new] = True
        degrees[[old, new]] += 1
    return linked


def _small_world(rewiring: float, p: int, rng: np.random.Generator) -> Flags:
    import networkx as nx

    ring = nx.watts_strogatz_graph(p, RING_NEIGHBOURS, rewiring, seed=rng)
    return np.asarray(nx.to_numpy_array(ring, nodelist=range(p)), bool)


_GRAPHS: dict[Family, Callable[[float, int, np.random.Generator], Flags]] = {
    "random": _random,
    "scale_free": _scale_free,
    "small_world": _small_world,
}
