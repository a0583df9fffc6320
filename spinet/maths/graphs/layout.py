"""Where to draw each node: strongly tied ones close together, and none on top of another.

The layout starts from classical scaling and not from random places, so a network always gets the
same picture, and a similar network a similar one. Positions are complex numbers.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from spinet.compute.compiled import compiled
from spinet.core.arrays import Array, Floats

_MAJORISATIONS = 60
_SPREADINGS = 30
_ROOM = 1.25  # the distance to keep between nodes, times the root of their number


def place_nodes(weights: Floats) -> Floats:
    """Return (p, 2) positions between -1 and 1. Directions and loops do not count."""
    p, sizes = len(weights), np.maximum(np.abs(weights), np.abs(weights.T))
    np.fill_diagonal(sizes, 0)
    if p == 1:
        return np.zeros((1, 2))
    places = np.exp(1j * np.pi * (1 - 2 * np.arange(p) / p))
    if sizes.any() and p > 2:
        wanted = _wanted_distances(sizes)
        # The trace of the circle parts the nodes that scaling cannot tell apart.
        places = _spread(_majorise(_classical_scaling(wanted) + 0.01 * places, wanted))
    positions: Floats = np.column_stack([places.real, places.imag]).clip(-1, 1).round(6) + 0.0
    return positions


def _wanted_distances(sizes: Floats) -> Floats:
    lengths = sparse.csr_array(sizes)
    strong = np.quantile(lengths.data, 0.9)
    lengths.data = 2 - lengths.data.clip(max=strong) / strong
    distances: Floats = dijkstra(lengths)
    apart = np.isinf(distances)
    distances[apart] = 1 + 0.5 * distances[~apart].max()
    return distances


def _classical_scaling(distances: Floats) -> Array:
    squares = distances**2
    centred = squares.mean(axis=0) + squares.mean(axis=1)[:, None] - squares - squares.mean()
    values, vectors = np.linalg.eigh(centred / 2)
    axes = vectors[:, -2:] * np.sqrt(values[-2:].clip(min=0))
    axes *= np.where(np.arange(len(axes)) @ axes < 0, -1, 1)
    places: Array = axes[:, 1] - 1j * axes[:, 0]
    return places


def _majorise(places: Array, wanted: Floats) -> Array:
    """Lower the stress, in which each pair's error counts relative to its distance."""
    p = len(places)
    pull = (1 - np.eye(p)) / (wanted + np.eye(p))
    laplacian = np.diag((pull**2).sum(axis=1)) - pull**2
    inverse = np.linalg.inv(laplacian + 1 / p).astype(complex)
    for _ in range(_MAJORISATIONS):
        places = inverse @ _pushes(places, pull)
    return places


def _spread(places: Array) -> Array:
    room = _ROOM / np.sqrt(len(places))
    for _ in range(_SPREADINGS):
        places = _centred(places)
        places += 0.4 * _pushes(places, (room - abs(places[:, None] - places)).clip(min=0))
    return _centred(places)


@compiled
def _pushes(places: Array, strengths: Floats) -> Array:
    """On each node, the sum of a push of that strength away from each other one."""
    pushes = np.zeros_like(places)
    for j in range(len(places)):
        for k in range(j):
            offset = places[j] - places[k]
            if offset and strengths[j, k]:
                push = offset * (strengths[j, k] / np.sqrt(offset.real**2 + offset.imag**2))
                pushes[j] += push
                pushes[k] -= push
    return pushes


def _centred(places: Array) -> Array:
    left, right = places.real.min(), places.real.max()
    bottom, top = places.imag.min(), places.imag.max()
    middle = complex(left + right, bottom + top) / 2
    scaled: Array = (places - middle) * (2 / max(right - left, top - bottom))
    return scaled
