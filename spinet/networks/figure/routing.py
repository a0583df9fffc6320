"""The path of each edge. One that ran through a third node would read as two edges.

An edge is worked out in its own frame: along the line between its ends, and across it.
"""

from collections.abc import Sequence

import numpy as np

from spinet.core.arrays import Array, Floats

_WIDE, _NARROW = 1.55, 1.3  # the distance to keep from another node's centre, in radii
_BENDS = np.outer(np.arange(1, 13) * 0.025, [1, -1]).ravel()  # as shares of the edge's length
_STEP = 0.3  # between the points of a path, in radii
_SMOOTHINGS = 150


def edge_paths(places: Floats, edges: Sequence[tuple[int, int]], radius: float) -> list[Floats]:
    """For each pair of nodes, (n, 2) points from one to the other."""
    nodes = places @ [1, 1j]
    paths = [_path(nodes[a], nodes[b], np.delete(nodes, [a, b]), radius) for a, b in edges]
    return [np.column_stack([path.real, path.imag]) for path in paths]


def _path(start: complex, end: complex, others: Array, radius: float) -> Array:
    """Points are complex numbers. It is straight, or else the gentlest arc, or else it weaves."""
    if (start.imag, start.real) < (end.imag, end.real):
        start, end = end, start  # so that edges along one line all bend the same way
    length = abs(end - start)
    direction = (end - start) / length if length else 1
    others = (others - start) / direction
    off_line = np.abs(others - others.real.clip(0, length))
    if not length or (off_line >= _WIDE * radius).all():
        return np.array([start, end])

    along = np.linspace(0, length, int(length / (_STEP * radius)) + 2)
    near = others[off_line < _BENDS.max() * length + _WIDE * radius]
    across = _gentlest_arc(along, near, _WIDE * radius)
    if across is None:
        across = _gentlest_arc(along, near, _NARROW * radius)
    if across is None:
        across = _weave(along, near, _NARROW * radius)
    path: Array = start + direction * (along + 1j * across)
    return path


def _gentlest_arc(along: Floats, nodes: Array, clearance: float) -> Floats | None:
    hump = 4 * along * (1 - along / along[-1])
    for bend in _BENDS:
        if np.abs((along + 1j * bend * hump)[:, None] - nodes).min() >= clearance:
            arc: Floats = bend * hump
            return arc
    return None


def _weave(along: Floats, nodes: Array, clearance: float) -> Floats:
    """Pass each node on the side that the straight line does, like a string that is pulled taut."""
    reach = clearance**2 - (along[:, None] - nodes.real) ** 2
    half = np.sqrt(reach.clip(min=0))
    floor = np.max(
        nodes.imag + half, axis=1, where=(reach > 0) & (nodes.imag <= 0), initial=-np.inf
    )
    ceiling = np.min(
        nodes.imag - half, axis=1, where=(reach > 0) & (nodes.imag > 0), initial=np.inf
    )
    across = np.zeros(len(along))
    for _ in range(_SMOOTHINGS):
        smoothed = (across[:-2] + across[1:-1] + across[2:]) / 3
        across[1:-1] = smoothed.clip(floor[1:-1], ceiling[1:-1])
    return across
