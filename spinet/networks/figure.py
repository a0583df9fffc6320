"""The network itself. Lengths are in points, from the centre of the layout."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PatchCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch, Wedge

from spinet.core.arrays import Floats
from spinet.core.drawing.canvas import (
    BLUE,
    FONT_SIZE,
    INK,
    PALE,
    VERMILION,
    new_figure,
    one_line,
    width_of,
    wrapped,
)
from spinet.core.errors import InvalidInputError, listing
from spinet.networks.label_placement import place_labels
from spinet.networks.view import Edge, NetworkView

_LONGEST_LABEL = 32  # with longer names, nodes get numbers and a key
_LABEL_WIDTH = 18
_MOST_LABELS = 200
_KEY_WIDTH = 46
_LINE = 1.35 * FONT_SIZE
_DASHES = (0, (3, 1.5))


def draw_network(network: NetworkView, min_weight: float = 0) -> Figure:
    """Edges weaker than `min_weight` are hidden. That changes nothing but the picture."""
    names = [one_line(node.id) for node in network.nodes]
    half, radius = 55 + 25 * math.sqrt(len(names)), 11 if len(names) <= 30 else 9.5
    places = np.array([(node.x, node.y) for node in network.nodes]) * (half - radius)
    (left, low), (right, high) = places.min(axis=0) - radius - 1, places.max(axis=0) + radius + 1
    figure = new_figure((right - left) / 72, (high - low) / 72, names)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(left, right), ylim=(low, high))
    axes.set_axis_off()

    by_name = dict(zip((node.id for node in network.nodes), places, strict=True))
    shown = [edge for edge in network.edges if abs(edge.weight) >= min_weight]
    shown.sort(key=lambda edge: abs(edge.weight))
    ends = np.array([(by_name[e.source], by_name[e.target]) for e in shown]).reshape(-1, 2, 2)
    _draw_edges(axes, shown, ends)
    _draw_nodes(axes, network, places, radius)

    bottom = _draw_labels(axes, names, places, radius, ends)
    if bottom is None:
        bottom = _draw_key(axes, names, places, radius, half)
    _draw_legend(axes, network, shown, min_weight, bottom)
    return figure


def with_layout_of(other: NetworkView, network: NetworkView) -> NetworkView:
    places = {node.id: {"x": node.x, "y": node.y} for node in other.nodes}
    if absent := [node.id for node in network.nodes if node.id not in places]:
        message = f"That network has no {listing(absent)}. Name one with all of these nodes."
        raise InvalidInputError(message, "/layout_of")
    nodes = [node.model_copy(update=places[node.id]) for node in network.nodes]
    return NetworkView(graph=network.graph, nodes=nodes, edges=network.edges, notices=[])


def _thickness(share: float) -> float:
    return 0.4 + 4.4 * share


def _draw_edges(axes: Axes, edges: list[Edge], ends: Floats) -> None:
    if not edges:
        return
    shares = [abs(edge.weight / edges[-1].weight) for edge in edges]
    lines = LineCollection(
        list(ends),
        linewidths=list(map(_thickness, shares)),
        colors=[BLUE if edge.weight > 0 else VERMILION for edge in edges],
        linestyles=["solid" if edge.weight > 0 else _DASHES for edge in edges],
        zorder=1,
    )
    lines.set_alpha([0.35 + 0.65 * math.sqrt(share) for share in shares])
    axes.add_collection(lines, autolim=False)


def _draw_nodes(axes: Axes, network: NetworkView, places: Floats, radius: float) -> None:
    shapes: list[Patch] = []
    for node, (x, y) in zip(network.nodes, places, strict=True):
        shapes.append(Circle((x, y), radius, facecolor=PALE, edgecolor=INK, linewidth=0.6))
        if (share := node.predictability or 0) > 0:
            shapes.append(Wedge((x, y), radius, 90 - 360 * share, 90, facecolor=INK))
        shapes.append(Circle((x, y), radius - 2.4, facecolor="white"))
    axes.add_collection(PatchCollection(shapes, match_original=True, zorder=2), autolim=False)


def _draw_labels(
    axes: Axes, names: list[str], places: Floats, radius: float, ends: Floats
) -> float | None:
    """Return how far down they reach, or None if they do not fit."""
    if len(names) > _MOST_LABELS or max(map(width_of, names)) > _LONGEST_LABEL:
        return None
    backing = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 0.6}
    lines = (wrapped(name, _LABEL_WIDTH, 2) if " " in name else [name] for name in names)
    labels = [
        axes.text(0, 0, "\n".join(own), ha="center", va="center", bbox=backing) for own in lines
    ]
    sizes = np.array([label.get_window_extent().size for label in labels]) + 1
    centres = place_labels(places, radius, sizes, ends)
    for at, label in enumerate(labels):
        if centres is None:
            label.remove()
        else:
            label.set_position(tuple(centres[at]))
    if centres is None:
        return None
    return float(min((centres - sizes / 2)[:, 1].min(), places[:, 1].min() - radius))


def _draw_key(axes: Axes, names: list[str], places: Floats, radius: float, half: float) -> float:
    """Number the nodes, and list their names below. Return how far down the list reaches."""
    for number, (x, y) in enumerate(places, start=1):
        size = FONT_SIZE * min(1, 2.2 / len(str(number)))
        axes.text(x, y, str(number), ha="center", va="center_baseline", fontsize=size)
    top = places[:, 1].min() - radius - 2 * _LINE
    entries = [axes.text(0, 0, "\n".join(wrapped(n, _KEY_WIDTH, 4)), va="top") for n in names]
    sizes = np.array([entry.get_window_extent().size for entry in entries])
    indent, steps = 3.0 * FONT_SIZE, np.maximum(sizes[:, 1] + 3, _LINE)
    width = sizes[:, 0].max() + indent + FONT_SIZE
    n_columns = min(max(1, round(2 * half / width)), math.ceil(len(names) / 4))
    bottom = top
    for column, members in enumerate(np.array_split(np.arange(len(names)), n_columns)):
        x, y = (column - n_columns / 2) * width + indent, top
        for at in members:
            axes.text(x - FONT_SIZE / 2, y, str(at + 1), ha="right", va="top", weight="bold")
            entries[at].set_position((x, y))
            y -= steps[at]
        bottom = min(bottom, y)
    return float(bottom)


def _draw_legend(
    axes: Axes, network: NetworkView, shown: list[Edge], min_weight: float, bottom: float
) -> None:
    handles = []
    for sign, colour, style in ((1, BLUE, "solid"), (-1, VERMILION, _DASHES)):
        if own := [edge.weight for edge in shown if edge.weight * sign > 0]:
            label = f"{'strongest positive' if sign > 0 else 'strongest negative'}: {own[-1]:.3g}"
            thickness = _thickness(abs(own[-1] / shown[-1].weight))
            handles.append(Line2D([], [], color=colour, lw=thickness, ls=style, label=label))
    notes = [] if network.edges else ["The network has no edges."]
    if n_hidden := len(network.edges) - len(shown):
        notes.append(f"{n_hidden} edges weaker than {min_weight:g} are hidden.")
    if any((node.predictability or 0) > 0 for node in network.nodes):
        notes.append("Rings show predictability.")
    axes.figure.legend(
        handles=handles,
        title=" ".join(notes) or None,
        ncols=2,
        handlelength=3,
        loc="upper center",
        bbox_to_anchor=(0, bottom - _LINE / 2),
        bbox_transform=axes.transData,
    )
