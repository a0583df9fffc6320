"""A network as journals print it. Lengths are in points."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field
from scipy.sparse.csgraph import shortest_path

from spinet.core.arrays import Floats
from spinet.core.errors import InvalidInputError, listing, quoted
from spinet.core.schema import Request
from spinet.networks.figure.edges import draw_edges, draw_scale, edge_paths
from spinet.networks.figure.key import draw_key
from spinet.networks.figure.nodes import Looks, draw_nodes
from spinet.networks.naming import relabelled
from spinet.networks.schema import Edge, NetworkView
from spinet.output.canvas import FONT_SIZE, new_figure
from spinet.output.names import one_line, shortened
from spinet.output.presentation import Presentation, frame_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ROOM = 2.8  # between the centres of two nodes, in radii, so that an edge can pass
_MOST_GROWTH = 2.5  # of the figure, to make that room
_SMALLEST_RADIUS = 4.0
_GAP = 24.0
_ROW, _COLUMN = 3.0, 9.0  # of a flow plot, in radii


class NetworkFigureOptions(Request):
    min_weight: float = Field(0, ge=0, description="Hides weaker edges, in this picture only.")
    max_weight: float | None = Field(
        None, gt=0, description="The weight that gets the full width. By default, the strongest."
    )
    flow_from: str | None = Field(
        None, description="Puts this node on the left, and the others by their steps from it."
    )


def draw_network(
    network: NetworkView,
    min_weight: float = 0,
    max_weight: float | None = None,
    flow_from: str | None = None,
) -> Figure:
    if flow_from is None:
        return draw_side_by_side([network], min_weight, max_weight)
    names = [node.id for node in network.nodes]
    if flow_from not in names:
        message = f"There is no node {quoted(flow_from)}. The nodes are {listing(names)}."
        raise InvalidInputError(message, "/flow_from")
    sizes, radius = np.abs(network.weights()), _usual_radius(len(names))
    places = _flow_places(sizes * (sizes >= min_weight), names.index(flow_from), radius)
    return _draw([network], places, radius, min_weight, max_weight)


def draw_side_by_side(
    networks: Sequence[NetworkView], min_weight: float = 0, max_weight: float | None = None
) -> Figure:
    """Draw networks with the first one's nodes and layout, and one scale for their edges."""
    places, radius = _to_points(np.array([(node.x, node.y) for node in networks[0].nodes]))
    return _draw(networks, places, radius, min_weight, max_weight)


def with_layout_of(
    other: NetworkView, network: NetworkView, options: NetworkFigureOptions
) -> tuple[NetworkView, NetworkFigureOptions]:
    """Give a network the layout and the scale of edges that `other` has when drawn alone."""
    places = {node.id: {"x": node.x, "y": node.y} for node in other.nodes}
    if absent := [node.id for node in network.nodes if node.id not in places]:
        message = f"That network has no {listing(absent)}. Name one with all of these nodes."
        raise InvalidInputError(message, "/layout_of")
    nodes = [node.model_copy(update=places[node.id]) for node in network.nodes]
    scale = {"max_weight": options.max_weight or _strongest([other])}
    return network.model_copy(update={"nodes": nodes}), options.model_copy(update=scale)


def _draw(
    networks: Sequence[NetworkView],
    places: Floats,
    radius: float,
    min_weight: float,
    max_weight: float | None,
) -> Figure:
    networks = list(map(relabelled, networks))
    looks, full_weight = Looks.of(networks[0].nodes), max_weight or _strongest(networks) or 1
    positions = {node.id: j for j, node in enumerate(networks[0].nodes)}
    shown = [[e for e in network.edges if abs(e.weight) >= min_weight] for network in networks]
    paths = [
        edge_paths(places, [(positions[e.source], positions[e.target]) for e in edges], radius)
        for edges in shown
    ]
    points = np.vstack(
        [places - radius, places + radius, *(path for by_edge in paths for path in by_edge)]
    )
    (left, low), (right, high) = points.min(axis=0) - 3, points.max(axis=0) + 3
    step = right - left + _GAP
    right += step * (len(networks) - 1)

    titles = (
        shortened([network.name or "" for network in networks], 40) if len(networks) > 1 else []
    )
    figure = new_figure((right - left) / 72, (high - low) / 72, [*looks.texts, *titles])
    axes = figure.add_axes((0, 0, 1, 1), xlim=(left, right), ylim=(low, high))
    axes.set_axis_off()
    for at, network in enumerate(networks):
        shift = np.array([at * step, 0])
        draw_edges(axes, shown[at], [path + shift for path in paths[at]], full_weight)
        draw_nodes(axes, network.nodes, looks, places + shift, radius)
    for at, title in enumerate(titles):
        text = f"{one_line(title)} (n = {networks[at].graph.n_rows:,})"
        middle = left + (at + 0.5) * step - _GAP / 2
        axes.text(middle, high + FONT_SIZE, text, ha="center", size=FONT_SIZE + 2, weight="bold")
    draw_key(axes, looks, right + _GAP, low, high)
    draw_scale(axes, networks, min_weight, full_weight)
    return figure


def _strongest(networks: Sequence[NetworkView]) -> float | None:
    return max((abs(edge.weight) for network in networks for edge in network.edges), default=None)


def _usual_radius(n_nodes: int) -> float:
    return 17 if n_nodes <= 30 else 15 if n_nodes <= 60 else 12


def _flow_places(sizes: Floats, source: int, radius: float) -> Floats:
    """Put one node on the left, and a column for each step from it. Unreachable nodes come last."""
    steps = shortest_path(sizes > 0, unweighted=True, indices=source)
    _, columns, counts = np.unique(steps, return_inverse=True, return_counts=True)
    height = _ROW * counts.max()
    places = np.column_stack([columns * max(_COLUMN, 0.3 * height), np.zeros(len(sizes))])
    for column in range(1, len(counts)):
        members, earlier = np.flatnonzero(columns == column), columns == column - 1
        ties = sizes[members][:, earlier]
        # Each goes level with its neighbours on the left, and among equals the strongest on top.
        level = ties @ places[earlier, 1] / ties.sum(axis=1).clip(min=1e-300)
        order = members[np.lexsort((ties.sum(axis=1), level.round(9)))]
        places[order, 1] = (
            (np.arange(len(members)) - (len(members) - 1) / 2) * height / len(members)
        )
    scaled: Floats = radius * places
    return scaled


def _to_points(positions: Floats) -> tuple[Floats, float]:
    """The places and the nodes' radius. Crowded nodes get a larger figure, and then less size."""
    from scipy.spatial import KDTree

    p, radius = len(positions), _usual_radius(len(positions))
    if not (extent := np.ptp(positions, axis=0).max()):
        return 0 * positions, radius
    places = (positions - positions.mean(axis=0)) / extent * (60 + 70 * math.sqrt(p))
    nearest = max(KDTree(places).query(places, k=[2])[0].min(), 1e-9)
    growth = min(max(_ROOM * radius / nearest, 1), _MOST_GROWTH)
    return growth * places, min(radius, max(growth * nearest / _ROOM, _SMALLEST_RADIUS))


NETWORK_PRESENTATION: Presentation[NetworkView] = Presentation(
    table=lambda network: frame_of(network.edges, Edge),
    figure=draw_network,
    figure_options=NetworkFigureOptions,
)
