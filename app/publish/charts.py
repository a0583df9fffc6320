"""A chart for each analysis."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from app.kinds.analyses.bootstrap import Bootstrap, EdgeInterval
from app.kinds.analyses.comparison_object import Comparison, EdgeVerdict
from app.kinds.analyses.interventions import Intervention
from app.kinds.analyses.measures import Centrality
from app.kinds.analyses.sample_size import SampleSizeStudy
from app.kinds.analyses.stability import Stability
from app.publish.canvas import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    VERMILION,
    isolated,
    new_figure,
    shortened,
)
from spinet.networks.ising.analyses.stability import LEAST_CORRELATION

TITLES = {
    "strength": "Strength",
    "expected_influence": "Expected influence",
    "closeness": "Closeness",
    "betweenness": "Betweenness",
}

_SERIES = [(BLUE, "o"), (VERMILION, "s"), (GREEN, "^"), (PURPLE, "D"), (ORANGE, "v")]
_MOST_ROWS = 100
_MOST_DIFFERENCES = 25
_ROW_INCHES = 0.16
_NAME_WIDTH = 48
_FILLING = {"left": 0, "right": 1, "bottom": 0, "top": 1, "wspace": 0.14}


def draw_centrality(centrality: Centrality) -> Figure:
    nodes = sorted(centrality.nodes, key=lambda node: -(node.strength or 0))[:_MOST_ROWS]
    figure, panels = _rows([shortened(node.id, _NAME_WIDTH) for node in nodes], 6, len(TITLES))
    for axes, (measure, title) in zip(panels, TITLES.items(), strict=True):
        scores = np.array([getattr(node, f"{measure}_z") for node in nodes], float)
        axes.hlines(range(len(nodes)), 0, np.nan_to_num(scores), color=BLUE, alpha=0.35)
        axes.plot(scores, range(len(nodes)), "o", color=BLUE)
        axes.set(title=title, xlabel="z-score")
        if np.isnan(scores).all():
            _say(axes, "does not vary")
    _note_cut(panels[0], len(nodes), len(centrality.nodes), "strongest nodes")
    return figure


def draw_edge_intervals(bootstrap: Bootstrap) -> Figure:
    edges = [edge for edge in bootstrap.edges if edge.weight or edge.lower or edge.upper]
    if len(edges) > _MOST_ROWS >= len(present := [edge for edge in edges if edge.weight]):
        edges = present  # these can all be named
    edges.sort(key=lambda edge: (-edge.weight, -edge.mean))
    weight, mean, lower, upper = _columns(edges, "weight", "mean", "lower", "upper")
    at, label = np.arange(len(edges)), "95% interval"
    if len(edges) <= _MOST_ROWS:
        figure, (axes,) = _rows(list(map(_edge_name, edges)), 4)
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
        _legend_above(axes, 3)
    else:
        _say(axes, "no edges")
    return figure


def draw_stability(stability: Stability) -> Figure:
    figure = new_figure(6.4, 2)
    panels = figure.subplots(1, len(TITLES), sharey=True, gridspec_kw=_FILLING)
    drops = [level.drop for level in stability.levels]
    for axes, (measure, title) in zip(panels, TITLES.items(), strict=True):
        own = [getattr(level, measure) for level in stability.levels]
        mean, lower, upper = _columns(own, "mean", "lower", "upper")
        axes.fill_between(drops, lower, upper, color=BLUE, alpha=0.15, linewidth=0)
        axes.plot(drops, mean, color=BLUE, marker="o", markersize=2.5)
        axes.axhline(LEAST_CORRELATION, color=INK, linewidth=0.7, linestyle=":")
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.set(xlabel="Rows dropped", xticks=[0.25, 0.5, 0.75], xlim=(0, 0.8))
        axes.set_title(f"{title}\nCS = {getattr(stability.cs, measure):.2f}")
        axes.grid(axis="y")
    panels[0].set_ylabel("Correlation with the full sample\n(mean and 95% range)")
    panels[0].set_ylim(min(panels[0].get_ylim()[0], -0.05), 1.03)
    return figure


def draw_comparison(comparison: Comparison) -> Figure:
    differing = [edge for edge in comparison.edges if edge.difference]
    edges = sorted(differing, key=lambda edge: -abs(edge.difference))[:_MOST_DIFFERENCES]
    figure, (axes,) = _rows(list(map(_edge_name, edges)), 4)
    (a, b), at = _columns(edges, "a", "b"), range(len(edges))
    axes.hlines(at, a, b, color=GREY)
    for weights, name, (colour, marker) in zip((a, b), "AB", _SERIES, strict=False):
        n_rows = comparison.n_rows_a if name == "A" else comparison.n_rows_b
        axes.plot(weights, at, marker, color=colour, label=f"network {name} (n = {n_rows})")
    for row, edge in enumerate(edges):
        weight = "bold" if edge.p_adjusted < 0.05 else "normal"
        beside = axes.get_yaxis_transform()
        axes.text(
            1.02, row, f"p = {edge.p_adjusted:.3g}", transform=beside, va="center", weight=weight
        )
    structure, strength = comparison.structure, comparison.global_strength
    axes.set_xlabel(
        f"Edge weight\nStructure: M = {structure.statistic:.2f}, p = {structure.p_value:.3g}. "
        f"Global strength: S = {strength.statistic:.2f}, p = {strength.p_value:.3g}."
    )
    _note_cut(axes, len(edges), len(differing), "largest differences")
    _legend_above(axes, 2)
    if not edges:
        _say(axes, "no edge differs")
    return figure


def draw_interventions(study: Intervention) -> Figure:
    nodes = sorted(study.nodes, key=lambda node: -abs(node.effect))[:_MOST_ROWS]
    figure, (axes,) = _rows([shortened(node.id, _NAME_WIDTH) for node in nodes], 4)
    effects, errors = _columns(nodes, "effect", "standard_error")
    margins = None if study.exact else 1.96 * errors
    axes.barh(range(len(nodes)), effects, 0.6, xerr=margins, color=BLUE, error_kw={"lw": 0.7})
    axes.set_xlabel(
        f"Change in the expected sum score from {study.baseline:.2f},\n"
        f"when the node's threshold is shifted by {study.shift:+.2f}"
    )
    _note_cut(axes, len(nodes), len(study.nodes), "largest effects")
    return figure


def draw_sample_sizes(study: SampleSizeStudy) -> Figure:
    figure = new_figure(4.8, 3)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.grid(axis="y")
    sizes = sorted(study.sizes, key=lambda size: size.n_rows)
    scores = ("recall", "precision", "specificity", "weight_correlation", "strength_correlation")
    for score, (colour, marker) in zip(scores, _SERIES, strict=True):
        label = score.replace("_", " ").capitalize()
        axes.plot(*_columns(sizes, "n_rows", score), color=colour, marker=marker, label=label)
    axes.set(xlabel="Rows", ylabel=f"Recovery, over {study.repeats} simulated samples")
    axes.set_ylim(min(axes.get_ylim()[0], -0.03), 1.03)
    _legend_above(axes, 3)
    return figure


def _rows(names: list[str], width: float, n_panels: int = 1) -> tuple[Figure, list[Axes]]:
    """Panels side by side, with a row for each name from the top down."""
    figure = new_figure(width, _ROW_INCHES * max(len(names) + 1, 6), names)
    panels = list(figure.subplots(1, n_panels, squeeze=False, gridspec_kw=_FILLING)[0])
    for axes in panels:
        axes.set_yticks(range(len(names)), names if axes is panels[0] else [""] * len(names))
        axes.set_ylim(max(len(names), 1) - 0.3, -0.7)
        axes.tick_params(axis="y", length=0)
        axes.xaxis.set_major_locator(MaxNLocator(8 // min(n_panels, 2), steps=[1, 2, 5, 10]))
        axes.spines.left.set_visible(False)
        axes.axvline(0, color=GREY, linewidth=0.6)
        axes.grid(axis="y")
    return figure, panels


def _columns(items: Sequence[Any], *fields: str) -> list[Any]:
    return [np.array([getattr(item, field) for item in items], float) for field in fields]


def _edge_name(edge: EdgeInterval | EdgeVerdict) -> str:
    return " \N{EN DASH} ".join(
        isolated(shortened(name, 30)) for name in (edge.source, edge.target)
    )


def _legend_above(axes: Axes, n_columns: int) -> None:
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=n_columns)


def _say(axes: Axes, text: str) -> None:
    backing = {"facecolor": "white", "linewidth": 0}
    axes.text(0.5, 0.5, text, transform=axes.transAxes, ha="center", color=GREY, bbox=backing)
    axes.set(xlim=(-1, 1), xticks=[0])


def _note_cut(axes: Axes, n_shown: int, n_all: int, what: str) -> None:
    if n_shown < n_all:
        axes.set_ylabel(f"The {n_shown} {what}, of {n_all}")
