"""Interventions as a line, a table, a figure and a section of the report."""

import pandas as pd
from matplotlib.figure import Figure

from spinet.analyses.common.section import Chart, Paragraph, Section, Subject, number
from spinet.analyses.interventions.schema import Intervention, NodeEffect
from spinet.core.drawing.canvas import BLUE, shortened
from spinet.core.drawing.charts import MOST_ROWS, NAME_WIDTH, columns_of, named_rows, note_cut
from spinet.core.presentation import frame_of

_REFERENCES = {
    "Lunansky et al., 2022": "Lunansky, G., Naberman, J., van Borkulo, C. D., Chen, C., Wang, L., "
    "& Borsboom, D. (2022). Intervening on psychopathology networks: Evaluating intervention "
    "targets through simulations. Methods, 204, 29-37. doi:10.1016/j.ymeth.2021.11.006",
}


def headline(study: Intervention) -> str:
    largest = max(study.nodes, key=lambda node: abs(node.effect))
    return (
        f"A shift of {largest.id} moves the expected sum score most: from {study.baseline:.2f} to "
        f"{largest.mean_sum:.2f}."
    )


def table(study: Intervention) -> pd.DataFrame:
    return frame_of(study.nodes, NodeEffect)


def draw(study: Intervention) -> Figure:
    nodes = sorted(study.nodes, key=lambda node: -abs(node.effect))[:MOST_ROWS]
    figure, (axes,) = named_rows([shortened(node.id, NAME_WIDTH) for node in nodes], 4)
    effects, errors = columns_of(nodes, "effect", "standard_error")
    margins = None if study.exact else 1.96 * errors
    axes.barh(range(len(nodes)), effects, 0.6, xerr=margins, color=BLUE, error_kw={"lw": 0.7})
    axes.set_xlabel(
        f"Change in the expected sum score from {study.baseline:.2f},\n"
        f"when the node's threshold is shifted by {study.shift:+.2f}"
    )
    note_cut(axes, len(nodes), len(study.nodes), "largest effects")
    return figure


def section(study: Intervention, subject: Subject) -> Section:
    means = f"The model expects a sum score of {number(study.baseline)}"
    if study.observed_mean is not None:
        means += f", and the observed mean is {number(study.observed_mean)}"
    caption = (
        "The effect of shifting each threshold. These follow from the model, and are no evidence "
        "of causes."
    )
    moving = "lowering" if study.direction == "alleviate" else "raising"
    how = "exactly" if study.exact else f"by Markov chain Monte Carlo, with seed {study.seed}"
    return Section(
        title="Simulated interventions",
        parts=[Paragraph(f"{means}."), Chart(caption)],
        methods=f"We simulated interventions (Lunansky et al., 2022) by {moving} each threshold in "
        f"turn by {study.shift_sd:g} SD, and computed the expected sum score {how}.",
        references=_REFERENCES,
    )
