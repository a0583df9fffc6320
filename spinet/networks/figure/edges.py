"""Edges: their paths, their widths and their legend.

An edge that ran through a third node would read as two edges, so it bends round it. Its path is
worked out in its own frame: along the line between its ends, and across it.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from spinet.core.arrays import Array, Floats
from spinet.networks.schema import Edge, NetworkView
from spinet.output.canvas import BLUE, VERMILION

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_DASHES = (0, (3, 1.5))
_WIDEST = 1.6  # as a multiple of the full weight: a wider edge would touch the nodes that it passes
_WIDE, _NARROW = 1.55, 1.3  # the distance to keep from another node's centre, in radii
_BENDS = np.outer(np.arange(1, 13) * 0.025, [1, -1]).ravel()  # as shares of the edge's length
_STEP = 0.3  # between the points of a path, in radii
_SMOOTHINGS = 150


def draw_edges(axes: Axes, edges: list[Edge], paths: list[Floats], full_weight: float) -> None:
    from matplotlib.collections import LineCollection

    if not edges:
        return
    drawn = sorted(zip(edges, paths, strict=True), key=lambda pair: abs(pair[0].weight))
    weights = [edge.weight for edge, _ in drawn]
    lines = LineCollection(
        [path for _, path in drawn],
        linewidths=[_width(weight, full_weight) for weight in weights],
        colors=[BLUE if weight > 0 else VERMILION for weight in weights],
        linestyles=["solid" if weight > 0 else _DASHES for weight in weights],
        zorder=1,
    )
    lines.set_alpha(
        [0.3 + 0.7 * math.sqrt(min(abs(weight) / full_weight, 1)) for weight in weights]
    )
    axes.add_collection(lines, autolim=False)


def draw_scale(
    axes: Axes, networks: Sequence[NetworkView], min_weight: float, full_weight: float
) -> None:
    from matplotlib.lines import Line2D

    weights = [edge.weight for network in networks for edge in network.edges]
    shown, handles = [weight for weight in weights if abs(weight) >= min_weight], []
    for sign, word, colour, style in (
        (1, "positive", BLUE, "solid"),
        (-1, "negative", VERMILION, _DASHES),
    ):
        if signed := [weight for weight in shown if weight * sign > 0]:
            strongest = max(signed, key=abs)
            label, width = f"strongest {word}: {strongest:.3g}", _width(strongest, full_weight)
            handles.append(Line2D([], [], color=colour, lw=width, ls=style, label=label))
    notes = [] if weights else ["There are no edges."]
    if n_hidden := len(weights) - len(shown):
        notes.append(f"{n_hidden} edges weaker than {min_weight:g} are hidden.")
    if any(abs(weight) > _WIDEST * full_weight for weight in shown):
        notes.append(f"Edges stronger than {_WIDEST * full_weight:.3g} are equally wide.")
    if any((node.predictability or 0) > 0 for node in networks[0].nodes):
        notes.append("Rings show predictability.")
    axes.figure.legend(
        handles=handles,
        title="\n".join(notes) or None,
        ncols=2,
        handlelength=3,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
    )


def _width(weight: float, full_weight: float) -> float:
    return 0.3 + 4.2 * min(abs(weight) / full_weight, _WIDEST)


def edge_paths(places: Floats, edges: Sequence[tuple[int, int]], radius: float) -> list[Floats]:
    """Find for each pair of nodes the (n, 2) points of the path between them."""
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
