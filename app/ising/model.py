"""The Ising model on 0/1 values: P(x) = exp(thresholds . x + x' weights x / 2) / Z."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from app.arrays import Flags, Floats, Integers


@dataclass(frozen=True, eq=False)
class IsingModel:
    weights: Floats  # (p, p), symmetric, with a zero diagonal
    thresholds: Floats  # (p,)

    @property
    def size(self) -> int:
        return len(self.thresholds)

    @cached_property
    def neighbours(self) -> sparse.csr_array:
        return sparse.csr_array(self.weights)

    def edges(self) -> Iterator[tuple[int, int, float]]:
        for j, k in np.argwhere(np.triu(self.weights)):
            yield int(j), int(k), float(self.weights[j, k])

    def energy(self, rows: Floats) -> Floats:
        """H(x) for each of the (n, p) rows."""
        energy: Floats = 0.0 - ((self.thresholds + rows @ self.weights / 2) * rows).sum(axis=1)
        return energy

    def components(self, among: Flags | None = None) -> list[Integers]:
        """The connected components, of the whole graph or of the part on some nodes."""
        nodes = np.arange(self.size) if among is None else np.flatnonzero(among)
        count, membership = connected_components(self.neighbours[nodes][:, nodes], directed=False)
        return [nodes[membership == component] for component in range(count)]

    def part(self, nodes: Integers, fields: Floats | None = None) -> "IsingModel":
        """The model on `nodes`. `fields`, if given, are all p thresholds plus any outside pull."""
        thresholds = self.thresholds if fields is None else fields
        return IsingModel(self.weights[np.ix_(nodes, nodes)], thresholds[nodes])

    def plus_minus_parameters(self) -> "IsingModel":
        """The parameters that give the same distribution when values are coded -1 and +1."""
        return IsingModel(self.weights / 4, self.thresholds / 2 + self.weights.sum(axis=1) / 4)
