"""A study of sample sizes as a line, a table, a figure and a section of the report."""

import pandas as pd
from matplotlib.figure import Figure

from spinet.analyses.common.section import Chart, Grid, Section, Subject, number
from spinet.analyses.sample_size.schema import SampleSizeStudy, ScoresAtSize
from spinet.core.drawing.canvas import new_figure
from spinet.core.drawing.charts import SERIES, columns_of, legend_above
from spinet.core.presentation import frame_of


def headline(study: SampleSizeStudy) -> str:
    found = ", ".join(f"{number(size.recall)} at {size.n_rows:,} rows" for size in study.sizes)
    return f"The share of edges that is recovered: {found}."


def table(study: SampleSizeStudy) -> pd.DataFrame:
    return frame_of(study.sizes, ScoresAtSize, first=("n_rows",))


def draw(study: SampleSizeStudy) -> Figure:
    figure = new_figure(4.8, 3)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.grid(axis="y")
    sizes = sorted(study.sizes, key=lambda size: size.n_rows)
    scores = ("recall", "precision", "specificity", "weight_correlation", "strength_correlation")
    for score, (colour, marker) in zip(scores, SERIES, strict=True):
        label = score.replace("_", " ").capitalize()
        axes.plot(*columns_of(sizes, "n_rows", score), color=colour, marker=marker, label=label)
    axes.set(xlabel="Rows", ylabel=f"Recovery, over {study.repeats} simulated samples")
    axes.set_ylim(min(axes.get_ylim()[0], -0.03), 1.03)
    legend_above(axes, 3)
    return figure


def section(study: SampleSizeStudy, subject: Subject) -> Section:
    scores = ("f1", "precision", "recall", "specificity", "weight_correlation")
    headings = ["Rows", *(name.replace("_", " ").capitalize() for name in scores)]
    rows = [
        [str(size.n_rows), *(number(getattr(size, name)) for name in scores)]
        for size in study.sizes
    ]
    sizes = "; ".join(f"{size.n_rows:,}" for size in study.sizes)
    return Section(
        title="Sample size",
        parts=[
            Chart("How well the network is recovered from samples that were simulated from it."),
            Grid(headings, rows),
        ],
        methods=f"To study sample size, we estimated the network again from {study.repeats:,} "
        f"samples that were simulated from it at each size ({sizes}), with seed {study.seed}.",
    )
