"""Known networks of ratings and of yes/no items, with a way to draw rows from each."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

import spinet
from spinet.core.arrays import Array, Flags, Floats
from spinet.maths.gaussian.model import GaussianModel, Margin, NumberRows

_SWEEPS = 100


class Truth(NamedTuple):
    edges: Flags  # (p, p)
    draw: Callable[[int, np.random.Generator], Array]


def like_bfi(data: Path) -> Truth:
    """bfi's partial correlations above .05, as normal data that is cut at the real shares."""
    items = pd.read_csv(data / "ratings" / "bfi.csv").iloc[:, :25]
    weights = spinet.fit_network(items, method="glasso").weights.to_numpy()
    return _cut_normal(weights * (np.abs(weights) > 0.05), NumberRows(items.to_numpy()).margins())


def skewed(rng: np.random.Generator, p: int = 16) -> Truth:
    """A random positive network, cut into four values of which the lowest is the commonest."""
    weights = _random_weights(p, 0.25, (0.1, 0.3), rng)
    weights *= min(1, 0.9 / np.linalg.eigvalsh(weights)[-1])
    return _cut_normal(weights, [(np.arange(4.0), np.array([55, 25, 13, 7]))] * p)


def ordinal_field(
    rng: np.random.Generator,
    p: int = 15,
    n_values: int = 4,
    sizes: tuple[float, float] = (0.1, 0.35),
) -> Truth:
    """An ordinal Markov random field with a quarter of its edges negative."""
    signs = np.triu(rng.choice([1, -1], (p, p), p=[0.75, 0.25]))
    weights = _random_weights(p, 0.25, sizes, rng) * (signs + signs.T)
    scores = np.linspace(1 - n_values, n_values - 1, n_values) / 2
    intercepts = np.outer(rng.uniform(-0.5, 0.1, p), scores) - 0.3 * scores**2
    return Truth(weights != 0, partial(_draw_field, weights, intercepts, scores))


def scores_of(found: Flags, true: Flags) -> tuple[float, float]:
    """F1 and precision. A network with no edge has the precision NaN."""
    n_both, n_found = np.sum(found & true), found.sum()
    return float(2 * n_both / (n_found + true.sum())), float(
        n_both / n_found
    ) if n_found else np.nan


def _random_weights(
    p: int, density: float, sizes: tuple[float, float], rng: np.random.Generator
) -> Floats:
    upper = np.triu(rng.uniform(*sizes, (p, p)) * (rng.random((p, p)) < density), k=1)
    return np.asarray(upper + upper.T)


def _cut_normal(weights: Floats, margins: list[Margin]) -> Truth:
    model = GaussianModel(weights)
    return Truth(weights != 0, lambda n_rows, rng: model.sample(margins, n_rows, rng).values)


def _draw_field(
    weights: Floats, intercepts: Floats, scores: Floats, n_rows: int, rng: np.random.Generator
) -> Floats:
    values = rng.choice(scores, (len(weights), n_rows))
    for _ in range(_SWEEPS):
        for j, own in enumerate(intercepts):
            totals = np.exp(own[:, None] + np.outer(scores, weights[j] @ values)).cumsum(axis=0)
            values[j] = scores[(totals[:-1] < rng.random(n_rows) * totals[-1]).sum(axis=0)]
    return np.asarray(values.T - scores[0])
