"""A comparison as a line, a table, a figure and a section of the report."""

import pandas as pd
from matplotlib.figure import Figure

from spinet.analyses.common.section import (
    NO_VALUE,
    Chart,
    Grid,
    Paragraph,
    Section,
    Subject,
    number,
)
from spinet.analyses.comparison.schema import Comparison, EdgeVerdict
from spinet.core.drawing.canvas import GREY
from spinet.core.drawing.charts import (
    SERIES,
    columns_of,
    edge_name,
    legend_above,
    named_rows,
    note_cut,
    say,
)
from spinet.core.presentation import frame_of

_MOST_DIFFERENCES = 25
_CORRECTIONS = {
    "none": "were not corrected for multiple testing",
    "holm": "were corrected with Holm's method",
    "bh": "were corrected with the Benjamini-Hochberg method",
}
_REFERENCES = {
    "van Borkulo et al., 2022": "van Borkulo, C. D., van Bork, R., Boschloo, L., Kossakowski, "
    "J. J., Tio, P., Schoevers, R. A., Borsboom, D., & Waldorp, L. J. (2022). Comparing network "
    "structures on three aspects: A permutation test. Psychological Methods. "
    "doi:10.1037/met0000476",
}


def headline(comparison: Comparison) -> str:
    structure, strength = comparison.structure, comparison.global_strength
    return (
        f"Structure: M = {structure.statistic:.2f}, p = {structure.p_value:.3g}. "
        f"Global strength: S = {strength.statistic:.2f}, p = {strength.p_value:.3g}."
    )


def table(comparison: Comparison) -> pd.DataFrame:
    return frame_of(comparison.edges, EdgeVerdict, first=("source", "target"))


def draw(comparison: Comparison) -> Figure:
    differing = [edge for edge in comparison.edges if edge.difference]
    edges = sorted(differing, key=lambda edge: -abs(edge.difference))[:_MOST_DIFFERENCES]
    figure, (axes,) = named_rows([edge_name(edge.source, edge.target) for edge in edges], 4)
    (a, b), at = columns_of(edges, "a", "b"), range(len(edges))
    axes.hlines(at, a, b, color=GREY)
    for weights, name, (colour, marker) in zip((a, b), "AB", SERIES, strict=False):
        n_rows = comparison.n_rows_a if name == "A" else comparison.n_rows_b
        axes.plot(weights, at, marker, color=colour, label=f"network {name} (n = {n_rows})")
    for row, edge in enumerate(edges):
        weight = "bold" if edge.p_adjusted < 0.05 else "normal"
        beside = axes.get_yaxis_transform()
        axes.text(
            1.02, row, f"p = {edge.p_adjusted:.3g}", transform=beside, va="center", weight=weight
        )
    axes.set_xlabel(f"Edge weight\n{headline(comparison)}")
    note_cut(axes, len(edges), len(differing), "largest differences")
    legend_above(axes, 2)
    if not edges:
        say(axes, "no edge differs")
    return figure


def section(comparison: Comparison, subject: Subject) -> Section:
    structure, strength = comparison.structure, comparison.global_strength
    rows = [
        ["Structure (M)", NO_VALUE, NO_VALUE, number(structure.statistic)],
        ["Global strength (S)", *map(number, (strength.a, strength.b, strength.statistic))],
    ]
    for row, verdict in zip(rows, (structure, strength), strict=True):
        row.append(f"{verdict.p_value:.3g}")
    return Section(
        title="Comparison",
        parts=[
            Paragraph(f"A is {subject.names['network_a']}, and B is {subject.names['network_b']}."),
            Grid(["Test", "A", "B", "Statistic", "p"], rows),
            Chart("The edges that differ most between the two networks."),
        ],
        methods=_methods(comparison),
        references=_REFERENCES,
    )


def _methods(test: Comparison) -> str:
    groups = f"two independent groups of {test.n_rows_a:,} and {test.n_rows_b:,} rows"
    if test.pair_by is not None:
        groups = f"{test.n_rows_a:,} pairs of rows, matched by {test.pair_by},"
    return (
        f"We compared the networks of {groups} with the network comparison test (van Borkulo et "
        f"al., 2022), using {test.n_permutations:,} permutations and seed {test.seed}. The tests "
        f"of single edges and nodes {_CORRECTIONS[test.adjust]}."
    )
