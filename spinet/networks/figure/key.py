"""The legend beside a network: its groups, and the wording behind each short name."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from spinet.networks.figure.nodes import Looks
from spinet.output.canvas import FONT_SIZE, INK
from spinet.output.names import one_line, shortened, wrapped

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_WIDTH, _MOST_LINES = 52, 4  # of an entry, in narrow characters
_LINE = 1.4 * FONT_SIZE
_LEAST_HEIGHT = 30 * _LINE  # before a further column is begun
_MOST_COLUMNS = 3


class _Entry(NamedTuple):
    lines: list[str]
    short_name: str = ""
    colour: str | None = None  # of a group's heading

    @property
    def height(self) -> float:
        return _LINE * (len(self.lines) + 0.5 * bool(self.colour))


def draw_key(axes: Axes, looks: Looks, left: float, low: float, high: float) -> None:
    columns = _in_columns(_entries(looks), max(1.25 * (high - low), _LEAST_HEIGHT))
    tallest = max((sum(entry.height for entry in column) for column in columns), default=0)
    top = (low + high + tallest) / 2
    for column in columns:
        left = _draw_column(axes, column, left, top) + 2 * FONT_SIZE


def _entries(looks: Looks) -> list[_Entry]:
    listed = [at for at, wording in enumerate(looks.wordings) if wording]
    wordings = shortened([looks.wordings[at] for at in listed], _WIDTH * _MOST_LINES)
    entries = []
    for group, colour in looks.colours.items():
        if group is not None:
            name = f"Group {group}" if group.isdigit() else one_line(group)
            entries.append(_Entry(wrapped(name, _WIDTH), colour=colour))
        entries += [
            _Entry(wrapped(wording, _WIDTH), looks.short_names[at])
            for at, wording in zip(listed, wordings, strict=True)
            if looks.groups[at] == group
        ]
    return entries


def _in_columns(entries: list[_Entry], most: float) -> list[list[_Entry]]:
    """Split into columns of about equal height. A heading stays with its first entry."""
    total = sum(entry.height for entry in entries)
    n_columns = min(math.ceil(total / most), _MOST_COLUMNS)
    columns: list[list[_Entry]] = []
    used, follows_heading = 0.0, False
    for entry in entries:
        if used >= total * len(columns) / n_columns and not follows_heading:
            columns.append([])
        columns[-1].append(entry)
        used, follows_heading = used + entry.height, bool(entry.colour)
    return columns


def _draw_column(axes: Axes, entries: list[_Entry], left: float, top: float) -> float:
    """Return how far to the right it reaches."""
    from matplotlib.patches import Circle

    names, texts, y = [], [], top
    for entry in entries:
        y -= entry.height
        first = y + _LINE * (len(entry.lines) - 1)
        if entry.colour:
            centre = left + FONT_SIZE / 2, first + 0.35 * FONT_SIZE
            style = {"facecolor": entry.colour, "edgecolor": INK, "linewidth": 0.5}
            axes.add_patch(Circle(centre, FONT_SIZE / 2, clip_on=False, **style))
        else:
            names.append(axes.text(left, first, entry.short_name, weight="bold"))
        weight = "bold" if entry.colour else "normal"
        texts += [
            (entry, axes.text(left, first - at * _LINE, line, weight=weight))
            for at, line in enumerate(entry.lines)
        ]
    indent = max((name.get_window_extent().width for name in names), default=0) + FONT_SIZE
    for entry, text in texts:
        text.set_x(left + (1.6 * FONT_SIZE if entry.colour else indent))
    return max(text.get_position()[0] + text.get_window_extent().width for _, text in texts)
