"""A comparison as a table, as figures and as a section of the report."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal

import pandas as pd
from pydantic import Field

from spinet.analyses.common.measures import MeasureChoice, draw_measures, title_of
from spinet.analyses.common.section import (
    NO_VALUE,
    Chart,
    Grid,
    Pair,
    Paragraph,
    Section,
    Subject,
    number,
)
from spinet.analyses.comparison.schema import ALPHA, UNNAMED, Comparison, EdgeVerdict
from spinet.core.errors import InvalidInputError, counted, in_words
from spinet.networks.figure import draw_side_by_side
from spinet.output.canvas import GREY
from spinet.output.charts import SERIES, columns_of, edge_names, named_rows, note_cut, say
from spinet.output.names import shortened
from spinet.output.presentation import frame_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Shown = Literal["differences", "networks", "centrality"]

CORRECTIONS = {
    "none": "no correction for multiple testing",
    "holm": "Holm's correction",
    "bh": "the Benjamini-Hochberg correction",
}
_MOST_DIFFERENCES = 25
_REFERENCES = {
    "van Borkulo et al., 2022": "van Borkulo, C. D., van Bork, R., Boschloo, L., Kossakowski, "
    "J. J., Tio, P., Schoevers, R. A., Borsboom, D., & Waldorp, L. J. (2022). Comparing network "
    "structures on three aspects: A permutation test. Psychological Methods. "
    "doi:10.1037/met0000476",
}


class ComparisonFigure(MeasureChoice):
    show: Shown = Field(
        "differences",
        description="The edges that differ most, both networks on one scale, or both groups' "
        "centralities.",
    )


def draw(
    test: Comparison, show: Shown = "differences", measures: Sequence[str] | None = None
) -> Figure:
    if show == "centrality" or (measures and show == "differences"):
        return _draw_centralities(test, test.to_draw(measures, has_groups=test.groups is not None))
    if show == "differences":
        return _draw_differences(test)
    if test.networks is None:
        raise InvalidInputError("This comparison was stored without its networks. Run it again.")
    return draw_side_by_side([test.networks.a, test.networks.b])


def _series(test: Comparison) -> list[str]:
    name_a, name_b = shortened([test.name_a, test.name_b], 40)
    return [f"{name_a} (n = {test.n_rows_a:,})", f"{name_b} (n = {test.n_rows_b:,})"]


def _draw_centralities(test: Comparison, measures: Sequence[str]) -> Figure:
    verdicts = {name: [getattr(node, name) for node in test.nodes] for name in measures}
    values = {name: columns_of(by_node, "a", "b") for name, by_node in verdicts.items()}
    return draw_measures([node.id for node in test.nodes], values, "raw value", _series(test))


def _draw_differences(test: Comparison) -> Figure:
    differing = [edge for edge in test.edges if edge.difference]
    edges = sorted(differing, key=lambda edge: -abs(edge.difference))[:_MOST_DIFFERENCES]
    names, series = edge_names([(edge.source, edge.target) for edge in edges]), _series(test)
    figure, (axes,) = named_rows(names, 4, other_texts=series)
    (a, b), at = columns_of(edges, "a", "b"), range(len(edges))
    axes.hlines(at, a, b, color=GREY)
    marks = [
        axes.plot(weights, at, marker, color=colour)[0]
        for weights, (colour, marker) in zip((a, b), SERIES, strict=False)
    ]
    beside = axes.get_yaxis_transform()
    for row, edge in enumerate(edges):
        weight = "bold" if edge.p_adjusted < ALPHA else "normal"
        axes.text(
            1.02, row, f"p = {edge.p_adjusted:.3g}", transform=beside, va="center", weight=weight
        )
    axes.set_xlabel(f"Edge weight\nThe p-values have {CORRECTIONS[test.adjust]}.")
    note_cut(axes, len(edges), len(differing), "largest differences")
    axes.legend(marks, series, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
    if not edges:
        say(axes, "no edge differs")
    return figure


def table(test: Comparison) -> pd.DataFrame:
    return frame_of(test.edges, EdgeVerdict, first=("source", "target"))


def section(test: Comparison, subject: Subject) -> Section:
    measures = test.main_measures(with_bridges=subject.has_groups(test.groups))
    parts: list[Paragraph | Chart | Grid] = [_overall(test)]
    if test.name_a == UNNAMED[0]:
        a, b = subject.names["network_a"], subject.names["network_b"]
        parts.insert(0, Paragraph(f"Network A is {a}, and network B is {b}."))
    if test.networks:
        caption = "The networks that were tested, with one layout and one scale of edges."
        parts.append(Chart(caption, {"show": "networks"}))
    if any(edge.a or edge.b for edge in test.edges):
        parts += [Chart("The edges that differ most between the two networks."), _edges(test)]
    if test.nodes:
        options = {"show": "centrality", "measures": measures}
        parts += [Chart("Both groups' centralities.", options), _nodes(test, measures)]
    return Section(
        title=f"Comparison of {test.name_a} and {test.name_b}",
        parts=parts,
        methods=" ".join(_methods(test)),
        references=_REFERENCES,
    )


def _p(value: float | None) -> str:
    return NO_VALUE if value is None else f"{value:.3g}"


def _overall(test: Comparison) -> Grid:
    structure, strength = test.structure, test.global_strength
    strengths = map(number, (strength.a, strength.b, strength.statistic))
    rows = [
        ["Structure (M)", NO_VALUE, NO_VALUE, number(structure.statistic), _p(structure.p_value)],
        ["Global strength (S)", *strengths, _p(strength.p_value)],
    ]
    return Grid(["Test", test.name_a, test.name_b, "Statistic", "p"], rows)


def _edges(test: Comparison) -> Grid:
    present = sorted((e for e in test.edges if e.a or e.b), key=lambda edge: edge.p_value)
    rows: list[list[str | Pair]] = [
        [
            (e.source, e.target),
            *map(number, (e.a, e.b, e.difference)),
            *map(_p, (e.p_value, e.p_adjusted)),
        ]
        for e in present
    ]
    headings = ["Edge", test.name_a, test.name_b, "Difference", "p", "Corrected p"]
    n_columns = len(headings) - (test.adjust == "none")
    return Grid(headings[:n_columns], [row[:n_columns] for row in rows])


def _nodes(test: Comparison, measures: Sequence[str]) -> Grid:
    headings, rows = ["Node"], [[node.id] for node in test.nodes]
    for measure in measures:
        headings += [
            f"{title_of(measure)}: difference",
            "p" if test.adjust == "none" else "Corrected p",
        ]
        for row, node in zip(rows, test.nodes, strict=True):
            row += [
                number(getattr(node, measure).difference),
                _p(getattr(node, measure).p_adjusted),
            ]
    return Grid(headings, rows)


def _methods(test: Comparison) -> Iterator[str]:
    codes = {notice.code for notice in test.notices}
    named = "" if test.name_a == UNNAMED[0] else f" ({test.name_a}; {test.name_b})"
    groups = f"two groups{named} of {test.n_rows_a:,} and {test.n_rows_b:,} rows"
    if test.pair_by is not None:
        sizes = dict.fromkeys([f"{test.n_rows_a:,}", f"{test.n_rows_b:,}"])
        groups = f"two sets{named} of {' and '.join(sizes)} rows, paired by {test.pair_by},"
    yield (
        f"We compared the networks of {groups} with the network comparison test (van Borkulo et "
        f"al., 2022), using {counted(test.n_permutations, 'permutation')} and seed {test.seed}."
    )
    if "groups-overlap" in codes:
        yield "Some rows were in both groups."
    elif test.pair_by is None:
        yield "The test treated them as independent groups."
    if test.n_paired:
        yield f"For the {test.n_paired:,} who were in both, rows were permuted within the person."
    if n_whole := (test.n_clusters or 0) - (test.n_paired or 0):
        others = "other " if test.n_paired else ""
        yield f"The {others}{counted(n_whole, 'cluster')}, by {test.cluster}, changed groups whole."
    if "unpaired-rows-dropped" in codes:
        yield "Rows without a partner were left out, also of the two networks."
    numbers = {"pair": len(test.edges), "node": len(test.nodes)}
    if tested := [counted(n, noun) for noun, n in numbers.items() if n]:
        within = "" if test.adjust == "none" or not test.nodes else " within each measure"
        yield f"We also tested {in_words(tested)} singly, with {CORRECTIONS[test.adjust]}{within}."
