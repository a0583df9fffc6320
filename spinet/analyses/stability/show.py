"""A stability study as a line, a table, a figure and a section of the report."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from spinet.analyses.common.draws import RESAMPLING_REFERENCES
from spinet.analyses.common.measures import TITLES
from spinet.analyses.common.section import Chart, Grid, Section, Subject, number
from spinet.analyses.stability.case_dropping import LEAST_CORRELATION
from spinet.analyses.stability.schema import STUDIED, Stability
from spinet.core.drawing.canvas import BLUE, INK, new_figure
from spinet.core.drawing.charts import FILLING, columns_of


def headline(stability: Stability) -> str:
    return (
        f"{_coefficients(stability)} From {stability.n_resamples:,} subsamples, with seed "
        f"{stability.seed}."
    )


def table(stability: Stability) -> pd.DataFrame:
    """A row for each measure at each level."""
    return pd.DataFrame(
        {"measure": name, "cs": getattr(stability.cs, name), "drop": level.drop}
        | {"n_rows": level.n_rows, **getattr(level, name).model_dump()}
        for name in STUDIED
        for level in stability.levels
    )


def draw(stability: Stability) -> Figure:
    figure = new_figure(6.4, 2)
    panels = figure.subplots(1, len(TITLES), sharey=True, gridspec_kw=FILLING)
    drops = [level.drop for level in stability.levels]
    for axes, (measure, title) in zip(panels, TITLES.items(), strict=True):
        own = [getattr(level, measure) for level in stability.levels]
        mean, lower, upper = columns_of(own, "mean", "lower", "upper")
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


def section(stability: Stability, subject: Subject) -> Section:
    caption = (
        "How well centralities in subsamples agree with the full sample's. CS is the largest share "
        "of rows that can be dropped while over 95% of subsamples correlate above .7."
    )
    headings = ["Share of subsamples above .7, with rows dropped", "Rows kept"]
    rows = [
        [f"{level.drop:.0%}", str(level.n_rows)]
        + [number(getattr(level, name).share_above) for name in (*TITLES, "edges")]
        for level in stability.levels
    ]
    return Section(
        title="Stability",
        parts=[Chart(caption), Grid([*headings, *TITLES.values(), "Edges"], rows)],
        methods=f"Stability was assessed in {stability.n_resamples:,} subsamples that dropped 5% "
        f"to 75% of the rows (Epskamp et al., 2018), with seed {stability.seed}. "
        + _coefficients(stability),
        references=RESAMPLING_REFERENCES,
    )


def _coefficients(stability: Stability) -> str:
    cs = stability.cs
    return (
        f"The CS coefficient was {cs.strength:.2f} for strength, {cs.expected_influence:.2f} for "
        f"expected influence, {cs.closeness:.2f} for closeness and {cs.betweenness:.2f} for "
        "betweenness."
    )
