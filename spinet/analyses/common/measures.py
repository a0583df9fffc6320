"""The centralities, as the fields of a result and as a chart."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Generic, Literal, TypeVar

import numpy as np
from matplotlib.figure import Figure
from pydantic import BaseModel, Field

from spinet.core.arrays import Floats
from spinet.core.drawing.charts import (
    MOST_ROWS,
    SERIES,
    named_rows,
    note_cut,
    row_names,
    say,
)
from spinet.core.errors import InvalidInputError
from spinet.core.notices import Notice
from spinet.core.schema import OrNull, Request
from spinet.networks.centrality import BRIDGE_MEASURES, MEASURES, z_scores

if TYPE_CHECKING:
    Measure = str
else:
    Measure = Literal[MEASURES + BRIDGE_MEASURES]

USUAL: tuple[str, ...] = ("strength", "expected_influence", "closeness", "betweenness")
USUAL_BRIDGES = tuple(f"bridge_{name}" for name in USUAL)

NEGATIVE_EDGES_DROPPED = Notice(
    "negative-edges-dropped", "Bridge closeness and betweenness leave out the negative edges."
)
MEASURES_EXAMPLE = (
    {"id": "worry"} | dict.fromkeys(MEASURES, 1.4) | {f"{name}_z": 0.7 for name in MEASURES}
)

Value = TypeVar("Value")
NodeGroups = Annotated[
    dict[str, str] | None, Field(description="Those that the bridge measures are about, by node.")
]


class PerMeasure(BaseModel, Generic[Value]):
    strength: Value
    expected_influence: Value
    expected_influence_2step: Value
    closeness: Value
    betweenness: Value


class PerBridgeMeasure(BaseModel, Generic[Value]):
    """All are null unless the nodes have groups."""

    bridge_strength: Value | None = None
    bridge_expected_influence: Value | None = None
    bridge_expected_influence_2step: Value | None = None
    bridge_closeness: Value | None = None
    bridge_betweenness: Value | None = None


class NodeMeasures(PerMeasure[OrNull]):
    id: str
    strength_z: OrNull
    expected_influence_z: OrNull
    expected_influence_2step_z: OrNull
    closeness_z: OrNull
    betweenness_z: OrNull


class MeasureChoice(Request):
    measures: list[Measure] | None = Field(
        None, min_length=1, max_length=10, description="The centralities to draw, a panel each."
    )


def title_of(measure: str) -> str:
    return measure.replace("_2step", " (2 steps)").replace("_", " ").capitalize()


def panel_title(measure: str) -> str:
    """In lines that fit above a narrow panel."""
    return title_of(measure).replace("Bridge ", "Bridge\n").replace(" (", "\n(")


def to_draw(asked: Sequence[str] | None, *, has_groups: bool) -> Sequence[str]:
    if not has_groups and set(asked or []) & set(BRIDGE_MEASURES):
        raise InvalidInputError(
            "This result has no bridge measures. Give the network's nodes two or more groups, and "
            "run the analysis again."
        )
    return asked or USUAL


def by_node(names: list[str], measured: Mapping[str, Floats]) -> list[dict[str, Any]]:
    columns = {**measured, **{f"{name}_z": z_scores(values) for name, values in measured.items()}}
    return [
        {"id": name} | {field: values[j] for field, values in columns.items()}
        for j, name in enumerate(names)
    ]


def draw_measures(
    names: Sequence[str], values: Mapping[str, Any], unit: str, series: Sequence[str] = ()
) -> Figure:
    """A panel for each measure in `values`, which are by node, or by series and then by node."""
    arrays = {measure: np.atleast_2d(np.array(own, float)) for measure, own in values.items()}
    leading = np.nan_to_num(next(iter(arrays.values())), nan=-1e300).sum(axis=0)
    shown = np.argsort(-leading, kind="stable")[:MOST_ROWS]
    rows, width = range(len(shown)), max(1.5 * len(arrays), 3)
    figure, panels = named_rows(row_names([names[j] for j in shown]), width, len(arrays), series)
    for axes, (measure, own) in zip(panels, arrays.items(), strict=True):
        ends = np.nan_to_num(own[:, shown])
        start = ends[1] if len(own) > 1 else 0
        axes.hlines(rows, start, ends[0], color="0.7" if series else SERIES[0][0], alpha=0.4)
        marks = [
            axes.plot(points[shown], rows, marker, color=colour)[0]
            for points, (colour, marker) in zip(own, SERIES, strict=False)
        ]
        axes.set(title=panel_title(measure), xlabel=unit)
        if np.isnan(own).all():
            say(axes, "does not vary")
    if series:
        above = 1 + 0.4 / figure.get_figheight()
        figure.legend(marks, series, loc="lower center", bbox_to_anchor=(0.5, above), ncols=2)
    note_cut(panels[0], len(shown), len(names), "highest nodes")
    return figure


def draw_z_scores(nodes: Sequence[NodeMeasures], measures: Sequence[str] = USUAL) -> Figure:
    values = {name: [getattr(node, f"{name}_z") for node in nodes] for name in measures}
    return draw_measures([node.id for node in nodes], values, "z-score")


def highest(nodes: Sequence[Any], measure: str) -> list[Any]:
    """All that share the highest value, unless that is 0."""
    top = max(getattr(node, measure) or 0 for node in nodes)
    return [node for node in nodes if top and (getattr(node, measure) or 0) >= top * (1 - 1e-9)]
