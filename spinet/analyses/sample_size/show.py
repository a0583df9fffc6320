"""A study of sample sizes as a table, a figure and a section of the report."""

import pandas as pd
from matplotlib.figure import Figure

from spinet.analyses.common.section import Chart, Grid, Section, Subject, number
from spinet.analyses.sample_size.schema import SampleSizeStudy, ScoresAtSize
from spinet.core.drawing.canvas import INK, new_figure
from spinet.core.drawing.charts import SERIES, columns_of, legend_above
from spinet.core.errors import counted, in_words
from spinet.core.presentation import frame_of
from spinet.networks.view import GraphView

_ESTIMATORS = {
    "elasso": "eLasso",
    "refit": "eLasso's edges searched and fitted again",
    "glasso": "the graphical lasso",
}


def table(study: SampleSizeStudy) -> pd.DataFrame:
    frame = frame_of(study.sizes, ScoresAtSize, first=("n_rows",))
    return frame if study.power else frame.drop(columns="power")


def draw(study: SampleSizeStudy) -> Figure:
    figure = new_figure(4.8, 3)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.grid(axis="y")
    sizes = sorted(study.sizes, key=lambda size: size.n_rows)
    scores = ("recall", "precision", "specificity", "weight_correlation", "strength_correlation")
    for score, (colour, marker) in zip(scores, SERIES, strict=True):
        label = score.replace("_", " ").capitalize()
        axes.plot(*columns_of(sizes, "n_rows", score), color=colour, marker=marker, label=label)
    if study.power:
        label = f"Samples that find {study.target_recall:.0%}"
        axes.plot(*columns_of(sizes, "n_rows", "power"), color=INK, linewidth=2, label=label)
        axes.axhline(study.power, color=INK, linewidth=0.7, linestyle=":")
    if study.n_required:
        axes.axvline(study.n_required, color=INK, linewidth=0.7, linestyle=":")
    axes.set(xlabel="Rows", ylabel=f"Recovery, over {study.repeats} simulated samples")
    axes.set_ylim(min(axes.get_ylim()[0], -0.03), 1.03)
    legend_above(axes, 3)
    return figure


def section(study: SampleSizeStudy, subject: Subject) -> Section:
    scores = ["f1", "precision", "recall", "specificity", "weight_correlation"]
    scores += ["power"] if study.power else []
    headings = ["Rows", *(name.replace("_", " ").capitalize() for name in scores)]
    rows = [
        [str(size.n_rows), *(number(getattr(size, name)) for name in scores)]
        for size in study.sizes
    ]
    return Section(
        title="Sample size",
        parts=[
            Chart("How well the network is recovered from samples that were simulated from it."),
            Grid(headings, rows),
        ],
        methods=_methods(study, subject.network.graph),
    )


def _methods(study: SampleSizeStudy, graph: GraphView) -> str:
    sizes = "; ".join(f"{size.n_rows:,}" for size in study.sizes)
    settings = [
        _ESTIMATORS.get(study.method, study.method),
        f"\N{GREEK SMALL LETTER GAMMA} = {study.gamma:g}",
    ]
    settings += [f"the {study.rule.upper()} rule"] if study.rule else []
    settings += ["no calibration"] if graph.calibration else []
    settings += ["no selection on the sum score"] if graph.settings.get("min_sum") else []
    text = (
        f"To study sample size, we simulated {counted(study.repeats, 'complete sample')} from the "
        f"network at each size ({sizes}), with seed {study.seed}, and estimated a network from "
        f"each, with {in_words(settings)}."
    )
    return f"{text} {study.conclusion}" if study.power else text
