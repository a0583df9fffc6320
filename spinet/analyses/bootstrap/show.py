"""A bootstrap as a line, a table, a figure and a section of the report."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from spinet.analyses.bootstrap.schema import Bootstrap, EdgeInterval
from spinet.analyses.common.draws import RESAMPLING_REFERENCES
from spinet.analyses.common.section import Chart, Grid, Section, Subject, number, span
from spinet.core.drawing.canvas import BLUE, GREY, INK, new_figure
from spinet.core.drawing.charts import (
    MOST_ROWS,
    columns_of,
    edge_name,
    legend_above,
    named_rows,
    say,
)
from spinet.core.presentation import frame_of


def headline(bootstrap: Bootstrap) -> str:
    shares = [edge.share_nonzero for edge in bootstrap.edges if edge.weight]
    n_steady = sum(share >= 0.95 for share in shares)
    return (
        f"{n_steady} of {len(shares)} edges came back in at least 95% of "
        f"{bootstrap.n_resamples:,} resamples, with seed {bootstrap.seed}."
    )


def table(bootstrap: Bootstrap) -> pd.DataFrame:
    return frame_of(bootstrap.edges, EdgeInterval)


def draw(bootstrap: Bootstrap) -> Figure:
    edges = [edge for edge in bootstrap.edges if edge.weight or edge.lower or edge.upper]
    present = [edge for edge in edges if edge.weight]
    if len(edges) > MOST_ROWS and len(present) <= MOST_ROWS:
        edges = present  # these can all be named
    edges.sort(key=lambda edge: (-edge.weight, -edge.mean))
    weight, mean, lower, upper = columns_of(edges, "weight", "mean", "lower", "upper")
    at, label = np.arange(len(edges)), "95% interval"
    if len(edges) <= MOST_ROWS:
        figure, (axes,) = named_rows([edge_name(edge.source, edge.target) for edge in edges], 4)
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


def section(bootstrap: Bootstrap, subject: Subject) -> Section:
    stronger = [test.a for test in bootstrap.differences.strength if test.lower > 0]
    headings = ["Node", "Strength", "95% interval", "Expected influence", "95% interval"]
    rows = [
        [
            node.id,
            number(node.strength.value),
            span(node.strength),
            number(node.expected_influence.value),
            span(node.expected_influence),
            f"{stronger.count(node.id)} nodes",
        ]
        for node in bootstrap.nodes
    ]
    caption = (
        "Edge weights with their bootstrap intervals. Selection and shrinkage pull these towards "
        "0, so they show precision and are no test against 0."
    )
    edges = {(edge.source, edge.target): edge for edge in bootstrap.edges if edge.weight}
    return Section(
        title="Accuracy",
        parts=[Chart(caption), Grid([*headings, "Significantly stronger than"], rows)],
        methods=f"We took 95% percentile intervals from {bootstrap.n_resamples:,} nonparametric "
        f"bootstrap resamples (Epskamp et al., 2018), with seed {bootstrap.seed}.",
        references=RESAMPLING_REFERENCES,
        edge_columns={
            "Bootstrap mean": {ends: number(edge.mean) for ends, edge in edges.items()},
            "95% interval": {ends: span(edge) for ends, edge in edges.items()},
            "Share non-zero": {ends: number(edge.share_nonzero) for ends, edge in edges.items()},
        },
    )
