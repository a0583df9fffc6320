"""Put each node's label beside it, where it covers no node and no other label."""

import numpy as np

from spinet.core.arrays import Floats

_DIRECTIONS = np.exp(2j * np.pi * np.arange(16) / 16)
_GAP = 1.5
_EDGE_POINTS = 12


def place_labels(places: Floats, radius: float, sizes: Floats, edges: Floats) -> Floats | None:
    """The centre of each label, or None if one finds no room. All lengths are in points.

    `sizes` holds widths and heights, and `edges` is (edges, 2 ends, 2). Of its free spots, a label
    takes the one that hides the least of the edges and is farthest from other nodes.
    """
    shares = np.linspace(0, 1, _EDGE_POINTS)[:, None, None]
    ink = (shares * edges[:, 0] + (1 - shares) * edges[:, 1]).reshape(-1, 2)
    outward = np.column_stack([_DIRECTIONS.real, _DIRECTIONS.imag])
    # Slides the box along the node, so that its nearest side or corner is what touches.
    anchors = (2 * outward).clip(-1, 1)
    centres, halves = np.full(places.shape, np.inf), sizes / 2

    crowding = (1 / (1 + np.linalg.norm(places[:, None] - places, axis=2))).sum(axis=1)
    for node in np.argsort(-crowding, kind="stable"):
        spots = places[node] + outward * (radius + _GAP) + anchors * halves[node]
        to_nodes = np.linalg.norm((np.abs(spots[:, None] - places) - halves[node]).clip(0), axis=2)
        clearance = np.delete(to_nodes, node, axis=1).min(axis=1, initial=4 * radius) - radius
        on_label = (np.abs(spots[:, None] - centres) < halves[node] + halves + _GAP).all(axis=2)
        is_free = (clearance > 2 * _GAP) & ~on_label.any(axis=1)
        if not is_free.any():
            return None
        hidden = (np.abs(spots[:, None] - ink) < halves[node] + 2 * _GAP).all(axis=2).sum(axis=1)
        cost = hidden + 2 * radius / clearance.clip(min=1) + 0.3 * np.abs(outward).sum(axis=1)
        centres[node] = spots[np.argmin(np.where(is_free, cost, np.inf))]
    return centres
