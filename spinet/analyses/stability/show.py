"""A stability study as a table, a figure and a section of the report."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from spinet.analyses.common.draws import RESAMPLING_REFERENCES
from spinet.analyses.common.measures import USUAL, USUAL_BRIDGES, panel_title, title_of, to_draw
from spinet.analyses.common.section import Chart, Grid, Section, Subject, number
from spinet.analyses.stability.case_dropping import LEAST_CORRELATION
from spinet.analyses.stability.schema import Stability
from spinet.core.drawing.canvas import BLUE, INK, new_figure
from spinet.core.drawing.charts import FILLING, columns_of
from spinet.core.errors import in_words
from spinet.networks.centrality import BRIDGE_MEASURES, MEASURES


def table(stability: Stability) -> pd.DataFrame:
    """A row for each measure at each level."""
    return pd.DataFrame(
        {"measure": name, "cs": getattr(stability.cs, name), "drop": level.drop}
        | {"n_rows": level.n_rows, **getattr(level, name).model_dump()}
        for name in (*MEASURES, "edges", *(BRIDGE_MEASURES if stability.groups else ()))
        for level in stability.levels
    )


def draw(stability: Stability, measures: Sequence[str] | None = None) -> Figure:
    measures = to_draw(measures, has_groups=stability.groups is not None)
    figure = new_figure(max(1.6 * len(measures), 3), 2)
    panels = figure.subplots(1, len(measures), sharey=True, squeeze=False, gridspec_kw=FILLING)[0]
    drops = [level.drop for level in stability.levels]
    for axes, measure in zip(panels, measures, strict=True):
        own = [getattr(level, measure) for level in stability.levels]
        mean, lower, upper = columns_of(own, "mean", "lower", "upper")
        axes.fill_between(drops, lower, upper, color=BLUE, alpha=0.15, linewidth=0)
        axes.plot(drops, mean, color=BLUE, marker="o", markersize=2.5)
        axes.axhline(LEAST_CORRELATION, color=INK, linewidth=0.7, linestyle=":")
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.set(xlabel="Rows dropped", xticks=[0.25, 0.5, 0.75], xlim=(0, 0.8))
        axes.set_title(f"{panel_title(measure)}\nCS = {getattr(stability.cs, measure):.2f}")
        axes.grid(axis="y")
    panels[0].set_ylabel("Correlation with the full sample\n(mean and 95% range)")
    panels[0].set_ylim(min(panels[0].get_ylim()[0], -0.05), 1.03)
    return figure


def section(stability: Stability, subject: Subject) -> Section:
    caption = (
        "How well centralities in subsamples agree with the full sample's. CS is the largest share "
        "of rows that can be dropped while over 95% of subsamples correlate above .7."
    )
    charts, measures = [Chart(caption)], USUAL
    if subject.has_groups(stability.groups):
        charts.append(Chart("The same for the bridge centralities.", {"measures": USUAL_BRIDGES}))
        measures += USUAL_BRIDGES[:2]
    headings = ["Share of subsamples above .7, with rows dropped", "Rows kept"]
    rows = [
        [f"{level.drop:.0%}", str(level.n_rows)]
        + [number(getattr(level, name).share_above) for name in (*measures, "edges")]
        for level in stability.levels
    ]
    coefficients = [f"{getattr(stability.cs, m):.2f} for {title_of(m).lower()}" for m in measures]
    return Section(
        title="Stability",
        parts=[*charts, Grid([*headings, *map(title_of, measures), "Edges"], rows)],
        methods=f"Stability was assessed in {stability.n_resamples:,} subsamples that dropped 5% "
        f"to 75% of the rows (Epskamp et al., 2018), with seed {stability.seed}. The CS "
        f"coefficient was {in_words(coefficients)}.",
        references=RESAMPLING_REFERENCES,
    )
