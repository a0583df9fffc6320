"""Nodes: a short name on the colour of their group, within a ring of predictability."""

from __future__ import annotations

import colorsys
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from spinet.core.arrays import Floats
from spinet.networks.schema import Node
from spinet.output.canvas import FONT_SIZE, INK, PALE
from spinet.output.names import SHORT, abbreviated, one_line, width_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.patches import Patch

# Tints of Okabe and Ito's colours, light enough for dark text.
_TINTS = ("#F5CF7F", "#A6D8F4", "#8FD6BF", "#F7F1A0", "#E5BCD3", "#EFAE87", "#93B4DB", "#CFCFCF")
_GOLDEN_TURN = 0.381966  # hues this far apart never come back to an earlier one
_SMALLEST = 7.6  # points, which are 7 in a figure that is shrunk a little to fit a page
_RING = 0.14  # of the radius


@dataclass(frozen=True)
class Looks:
    """The texts and the group of each node."""

    short_names: list[str]
    wordings: list[str]  # empty where the short name says all
    groups: list[str | None]

    @staticmethod
    def of(nodes: list[Node], radius: float) -> Looks:
        names, room = [node.id for node in nodes], _inner_diameter(nodes, radius)
        fitting = (abbreviated(names, most) for most in range(SHORT, 0, -1))
        numbers = [str(at) for at in range(1, len(nodes) + 1)]
        short_names = next((own for own in fitting if _diagonal(own) * _SMALLEST <= room), numbers)
        whole = [
            name if width_of(name) <= 2 * SHORT and _diagonal([name]) * _SMALLEST <= room else short
            for name, short in zip(map(one_line, names), short_names, strict=True)
        ]
        if short_names is not numbers and all(whole) and len(set(whole)) == len(whole):
            short_names = whole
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

    colours, inner = looks.colours, _inner_diameter(nodes, radius) / 2
    shapes: list[Patch] = []
    for node, group, (x, y) in zip(nodes, looks.groups, places, strict=True):
        shapes.append(Circle((x, y), radius, facecolor=PALE, edgecolor=INK, linewidth=0.6))
        if (share := node.predictability or 0) > 0:
            shapes.append(Wedge((x, y), radius, 90 - 360 * share, 90, facecolor=INK))
        shapes.append(Circle((x, y), inner - 0.3, facecolor=colours[group]))
    axes.add_collection(PatchCollection(shapes, match_original=True, zorder=2), autolim=False)

    size = min(1.15 * FONT_SIZE, max(2 * inner / _diagonal(looks.short_names), _SMALLEST))
    for name, (x, y) in zip(looks.short_names, places, strict=True):
        axes.text(x, y, name, ha="center", va="center", size=size)


def _inner_diameter(nodes: list[Node], radius: float) -> float:
    return 2 * radius * (1 - _RING * any((node.predictability or 0) > 0 for node in nodes))


def _diagonal(names: list[str]) -> float:
    """That of the widest name's box, per point of the font's size."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font = FontProperties(size=1)
    widest = max(
        text_to_path.get_text_width_height_descent(name, font, ismath=False)[0]
        if name.isascii()
        else 0.65 * width_of(name)
        for name in names
    )
    return math.hypot(widest, 0.8)


def _tint(at: int) -> str:
    from matplotlib.colors import to_hex

    if at < len(_TINTS):
        return _TINTS[at]
    return to_hex(colorsys.hls_to_rgb(at * _GOLDEN_TURN % 1, 0.72 + 0.07 * (at % 3), 0.6))
