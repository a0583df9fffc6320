"""A comparison's figures: the edges that differ, both networks, and both groups' centralities."""

from collections.abc import Sequence
from typing import Literal

from matplotlib.figure import Figure
from pydantic import Field

from spinet.analyses.common.measures import MeasureChoice, draw_measures, to_draw
from spinet.analyses.comparison.schema import ALPHA, Comparison
from spinet.core.drawing.canvas import GREY
from spinet.core.drawing.charts import SERIES, columns_of, edge_names, named_rows, note_cut, say
from spinet.core.drawing.names import shortened
from spinet.core.errors import InvalidInputError
from spinet.networks.figure import draw_side_by_side

Shown = Literal["differences", "networks", "centrality"]

CORRECTIONS = {
    "none": "no correction for multiple testing",
    "holm": "Holm's correction",
    "bh": "the Benjamini-Hochberg correction",
}
_MOST_DIFFERENCES = 25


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
        return _draw_centralities(test, to_draw(measures, has_groups=test.groups is not None))
    if show == "differences":
        return _draw_differences(test)
    if test.networks is None:
        raise InvalidInputError(
            "The first release did not keep these networks. Compare them again."
        )
    return draw_side_by_side([test.networks.a, test.networks.b])


def _series(test: Comparison) -> list[str]:
    name_a, name_b = shortened([test.name_a, test.name_b], 40)
    return [f"{name_a} (n = {test.n_rows_a:,})", f"{name_b} (n = {test.n_rows_b:,})"]


def _draw_centralities(test: Comparison, measures: Sequence[str]) -> Figure:
    verdicts = {name: [getattr(node, name) for node in test.nodes] for name in measures}
    values = {name: columns_of(own, "a", "b") for name, own in verdicts.items()}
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
