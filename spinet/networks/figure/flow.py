"""The places of a flow plot: one node on the left, and a column for each step away from it."""

import numpy as np
from scipy.sparse.csgraph import shortest_path

from spinet.core.arrays import Floats

_ROW, _COLUMN = 3.0, 9.0  # in radii


def flow_places(sizes: Floats, source: int, radius: float) -> Floats:
    """Nodes that cannot be reached come last. `sizes` are absolute weights."""
    steps = shortest_path(sizes > 0, unweighted=True, indices=source)
    _, columns, counts = np.unique(steps, return_inverse=True, return_counts=True)
    height = _ROW * counts.max()
    places = np.column_stack([columns * max(_COLUMN, 0.3 * height), np.zeros(len(sizes))])
    for column in range(1, len(counts)):
        own, earlier = np.flatnonzero(columns == column), columns == column - 1
        ties = sizes[own][:, earlier]
        # Each goes level with its neighbours on the left, and among equals the strongest on top.
        level = ties @ places[earlier, 1] / ties.sum(axis=1).clip(min=1e-300)
        order = own[np.lexsort((ties.sum(axis=1), level.round(9)))]
        places[order, 1] = (np.arange(len(own)) - (len(own) - 1) / 2) * height / len(own)
    scaled: Floats = radius * places
    return scaled
