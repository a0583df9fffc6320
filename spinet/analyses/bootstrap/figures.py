"""A bootstrap's figures: the edges' intervals, and the matrices of its difference tests."""

from typing import Any, Literal

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from pydantic import Field

from spinet.analyses.bootstrap.schema import Bootstrap
from spinet.analyses.common.measures import Measure, title_of, to_draw
from spinet.core.drawing.canvas import BLUE, FONT_SIZE, GREY, INK, PALE, new_figure
from spinet.core.drawing.charts import (
    MOST_ROWS,
    columns_of,
    edge_names,
    legend_above,
    named_rows,
    row_names,
    say,
)
from spinet.core.schema import Request

_CELL_INCHES = 0.135
_ALIKE, _DIFFERENT = 1, 2  # and 0 for a pair that was not tested


class BootstrapFigure(Request):
    differences: Literal["edges"] | Measure | None = Field(
        None, description="Draws which edges differ, or which nodes do in this centrality."
    )


def draw(bootstrap: Bootstrap, differences: str | None = None) -> Figure:
    if differences is None:
        return _draw_intervals(bootstrap)
    if differences != "edges":
        to_draw([differences], has_groups=bootstrap.groups is not None)
    return _draw_matrix(bootstrap, differences)


def _draw_intervals(bootstrap: Bootstrap) -> Figure:
    edges = [edge for edge in bootstrap.edges if edge.weight or edge.lower or edge.upper]
    present = [edge for edge in edges if edge.weight]
    if len(edges) > MOST_ROWS and len(present) <= MOST_ROWS:
        edges = present  # these can all be named
    edges.sort(key=lambda edge: (-edge.weight, -edge.mean))
    weight, mean, lower, upper = columns_of(edges, "weight", "mean", "lower", "upper")
    at, label = np.arange(len(edges)), "95% interval"
    if len(edges) <= MOST_ROWS:
        figure, (axes,) = named_rows(edge_names([(own.source, own.target) for own in edges]), 4)
        axes.hlines(at, lower, upper, color=GREY, alpha=0.5, linewidth=4, label=label)
        axes.plot(mean, at, "|", color=INK, markersize=6, label="bootstrap mean")
        axes.plot(weight, at, "o", color=BLUE, label="estimate")
    else:
        figure = new_figure(4.5, 5)
        axes = figure.add_axes((0, 0, 1, 1), yticks=[], ylim=(len(edges), -1))
        axes.fill_betweenx(at, lower, upper, color=GREY, alpha=0.35, lw=0, step="mid", label=label)
        axes.plot(mean, at, color=INK, linewidth=0.5, label="bootstrap mean")
        axes.plot(weight, at, color=BLUE, label="estimate")
        axes.axvline(0, color=GREY, linewidth=0.6)
        axes.set_ylabel(f"{len(edges)} pairs, by their estimate")
    n_absent = len(bootstrap.edges) - len(edges)
    absent = f"\n{n_absent} more pairs have an estimate of 0." if n_absent else ""
    axes.set_xlabel(f"Edge weight, in {bootstrap.n_resamples} resamples{absent}")
    if edges:
        legend_above(axes, 3)
    else:
        say(axes, "no edges")
    return figure


def _draw_matrix(bootstrap: Bootstrap, tested: str) -> Figure:
    values: dict[Any, float]
    if tested == "edges":
        values = {(edge.source, edge.target): edge.weight for edge in bootstrap.edges}
    else:
        values = {node.id: getattr(node, tested).value for node in bootstrap.nodes}
    key = tuple if tested == "edges" else str
    tests = [(key(t.a), key(t.b), t.significant) for t in getattr(bootstrap.differences, tested)]
    order: list[Any] = list(dict.fromkeys(own for a, b, _ in tests for own in (a, b)))[:MOST_ROWS]
    order.sort(key=lambda own: -values[own])
    places, cells = {own: at for at, own in enumerate(order)}, np.zeros((len(order),) * 2)
    for a, b, differ in tests:
        if a in places and b in places:
            cells[places[a], places[b]] = _DIFFERENT if differ else _ALIKE

    names = edge_names(order) if tested == "edges" else row_names(order)
    side = _CELL_INCHES * max(len(order), 12)
    figure = new_figure(side, side, names)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, labelsize=FONT_SIZE - 1)
    if not order:
        axes.set_yticks([])
        say(axes, "nothing was tested")
        return figure
    colours = ListedColormap(["white", PALE, INK])
    axes.pcolormesh(cells + cells.T, cmap=colours, vmin=0, vmax=2, edgecolors="white", lw=0.5)
    middles = np.arange(len(order)) + 0.5
    axes.set_xticks(middles, names, rotation=90)
    axes.set_yticks(middles, names)
    axes.invert_yaxis()
    for middle, own in zip(middles, order, strict=True):
        axes.text(len(order) + 0.3, middle, f"{values[own]:.3g}", va="center", size=FONT_SIZE - 1)
    marks = [Patch(color=INK, label="differ"), Patch(color=PALE, label="cannot be told apart")]
    title = "Edge weight" if tested == "edges" else title_of(tested)
    axes.legend(handles=marks, title=title, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
    return figure
