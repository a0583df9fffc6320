"""Interventions as a table, a figure and a section of the report."""

import pandas as pd
from matplotlib.figure import Figure

from spinet.analyses.common.section import Chart, Paragraph, Section, Subject, number
from spinet.analyses.interventions.schema import Intervention, NodeEffect
from spinet.core.drawing.canvas import BLUE
from spinet.core.drawing.charts import MOST_ROWS, columns_of, named_rows, note_cut, row_names
from spinet.core.presentation import frame_of

_REFERENCES = {
    "Lunansky et al., 2022": "Lunansky, G., Naberman, J., van Borkulo, C. D., Chen, C., Wang, L., "
    "& Borsboom, D. (2022). Intervening on psychopathology networks: Evaluating intervention "
    "targets through simulations. Methods, 204, 29-37. doi:10.1016/j.ymeth.2021.11.006",
}


def table(study: Intervention) -> pd.DataFrame:
    return frame_of(study.nodes, NodeEffect)


def draw(study: Intervention) -> Figure:
    nodes = sorted(study.nodes, key=lambda node: -abs(node.effect))[:MOST_ROWS]
    figure, (axes,) = named_rows(row_names([node.id for node in nodes]), 4)
    effects, errors = columns_of(nodes, "effect", "standard_error")
    margins = None if study.exact else 1.96 * errors
    axes.barh(range(len(nodes)), effects, 0.6, xerr=margins, color=BLUE, error_kw={"lw": 0.7})
    watched = "sum score" if study.target is None else "sum of the target"
    axes.set_xlabel(
        f"Change in the expected {watched} from {study.baseline:.2f},\n"
        f"when the node's threshold is shifted by {study.shift:+.2f}"
    )
    note_cut(axes, len(nodes), len(study.nodes), "largest effects")
    return figure


def section(study: Intervention, subject: Subject) -> Section:
    means = f"The model expects {number(study.baseline)} for the {study.watched}"
    if study.observed_mean is not None:
        means += f", and the observed mean is {number(study.observed_mean)}"
    caption = (
        "The effect of shifting each threshold. These follow from the model, and are no evidence "
        "of causes."
    )
    moving = "lowering" if study.direction == "alleviate" else "raising"
    how = "exactly" if study.exact else f"by Markov chain Monte Carlo, with seed {study.seed}"
    has_idle = any(notice.code == "nodes-not-shifted" for notice in study.notices)
    which = "each estimated threshold" if has_idle else "each threshold"
    return Section(
        title=f"Simulated interventions: {moving} thresholds",
        parts=[Paragraph(f"{means}."), Chart(caption)],
        methods=f"We simulated interventions (Lunansky et al., 2022) by {moving} {which} in turn "
        f"by {study.shift_sd:g} SD, and computed the expected {study.watched} {how}.",
        references=_REFERENCES,
    )
