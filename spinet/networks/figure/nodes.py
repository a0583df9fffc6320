"""Nodes: a short name on the colour of their group, within a ring of predictability."""

from __future__ import annotations

import colorsys
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from spinet.core.arrays import Floats
from spinet.networks.schema import Node
from spinet.output.canvas import FONT_SIZE, INK, PALE
from spinet.output.names import abbreviated, one_line

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.patches import Patch

# Tints of Okabe and Ito's colours, light enough for dark text.
_TINTS = ("#F5CF7F", "#A6D8F4", "#8FD6BF", "#F7F1A0", "#E5BCD3", "#EFAE87", "#93B4DB", "#CFCFCF")
_GOLDEN_TURN = 0.381966  # hues this far apart never come back to an earlier one
_RING = 0.14  # of the radius


@dataclass(frozen=True)
class Looks:
    """The texts and the group of each node."""

    short_names: list[str]
    wordings: list[str]  # empty where the short name says all
    groups: list[str | None]

    @staticmethod
    def of(nodes: list[Node]) -> Looks:
        short_names = abbreviated([node.id for node in nodes])
        wordings = [one_line(node.wording or node.id) for node in nodes]
        said = zip(short_names, wordings, strict=True)
        wordings = ["" if text.casefold() == name.casefold() else text for name, text in said]
        return Looks(short_names, wordings, [node.group for node in nodes])

    @property
    def colours(self) -> dict[str | None, str]:
        """Each group's colour, in the order of the nodes."""
        groups = enumerate(dict.fromkeys(self.groups))
        return {group: "white" if group is None else _tint(at) for at, group in groups}

    @property
    def texts(self) -> list[str]:
        return [*self.short_names, *self.wordings, *filter(None, self.groups)]


def draw_nodes(axes: Axes, nodes: list[Node], looks: Looks, places: Floats, radius: float) -> None:
    from matplotlib.collections import PatchCollection
    from matplotlib.patches import Circle, Wedge

    has_rings, colours = any((node.predictability or 0) > 0 for node in nodes), looks.colours
    inner = radius * (1 - _RING * has_rings)
    shapes: list[Patch] = []
    for node, group, (x, y) in zip(nodes, looks.groups, places, strict=True):
        shapes.append(Circle((x, y), radius, facecolor=PALE, edgecolor=INK, linewidth=0.6))
        if (share := node.predictability or 0) > 0:
            shapes.append(Wedge((x, y), radius, 90 - 360 * share, 90, facecolor=INK))
        shapes.append(Circle((x, y), inner - 0.3, facecolor=colours[group]))
    axes.add_collection(PatchCollection(shapes, match_original=True, zorder=2), autolim=False)

    labels = [
        axes.text(x, y, name, ha="center", va="center")
        for name, (x, y) in zip(looks.short_names, places, strict=True)
    ]
    longest = max(np.hypot(*label.get_window_extent().size) for label in labels)
    for label in labels:
        label.set_fontsize(FONT_SIZE * min(1.15, 1.94 * inner / max(longest, 1)))


def _tint(at: int) -> str:
    from matplotlib.colors import to_hex

    if at < len(_TINTS):
        return _TINTS[at]
    return to_hex(colorsys.hls_to_rgb(at * _GOLDEN_TURN % 1, 0.72 + 0.07 * (at % 3), 0.6))
