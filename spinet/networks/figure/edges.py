"""Edges, and the legend of their widths."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from spinet.core.arrays import Floats
from spinet.core.drawing.canvas import BLUE, VERMILION
from spinet.networks.view import Edge, NetworkView

_DASHES = (0, (3, 1.5))
_WIDEST = 1.6  # as a multiple of the full weight: a wider edge would touch the nodes that it passes


def draw_edges(axes: Axes, edges: list[Edge], paths: list[Floats], full_weight: float) -> None:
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
    lines.set_alpha([0.3 + 0.7 * math.sqrt(min(abs(own) / full_weight, 1)) for own in weights])
    axes.add_collection(lines, autolim=False)


def draw_scale(
    axes: Axes, networks: Sequence[NetworkView], min_weight: float, full_weight: float
) -> None:
    weights = [edge.weight for network in networks for edge in network.edges]
    shown, handles = [weight for weight in weights if abs(weight) >= min_weight], []
    for sign, word, colour, style in (
        (1, "positive", BLUE, "solid"),
        (-1, "negative", VERMILION, _DASHES),
    ):
        if own := [weight for weight in shown if weight * sign > 0]:
            strongest = max(own, key=abs)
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
