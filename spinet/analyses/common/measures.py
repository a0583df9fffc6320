"""The centralities, as the fields of a result and as a chart."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

import numpy as np
from matplotlib.figure import Figure
from pydantic import BaseModel

from spinet.core.drawing.canvas import BLUE, shortened
from spinet.core.drawing.charts import MOST_ROWS, NAME_WIDTH, named_rows, note_cut, say
from spinet.core.schema import OrNull
from spinet.networks.centrality import MEASURES, Centralities, z_scores

TITLES = {
    "strength": "Strength",
    "expected_influence": "Expected influence",
    "closeness": "Closeness",
    "betweenness": "Betweenness",
}

MEASURES_EXAMPLE = (
    {"id": "worry"} | dict.fromkeys(MEASURES, 1.4) | {f"{name}_z": 0.7 for name in MEASURES}
)

Value = TypeVar("Value")


class PerMeasure(BaseModel, Generic[Value]):
    strength: Value
    expected_influence: Value
    expected_influence_2step: Value
    closeness: Value
    betweenness: Value


class NodeMeasures(PerMeasure[OrNull]):
    id: str
    strength_z: OrNull
    expected_influence_z: OrNull
    expected_influence_2step_z: OrNull
    closeness_z: OrNull
    betweenness_z: OrNull


def by_node(names: list[str], measured: Centralities) -> list[dict[str, Any]]:
    raw = measured._asdict()
    columns = raw | {f"{measure}_z": z_scores(values) for measure, values in raw.items()}
    return [
        {"id": name} | {field: values[j] for field, values in columns.items()}
        for j, name in enumerate(names)
    ]


def draw_measures(measured: Sequence[NodeMeasures]) -> Figure:
    nodes = sorted(measured, key=lambda node: -(node.strength or 0))[:MOST_ROWS]
    figure, panels = named_rows([shortened(node.id, NAME_WIDTH) for node in nodes], 6, len(TITLES))
    for axes, (measure, title) in zip(panels, TITLES.items(), strict=True):
        scores = np.array([getattr(node, f"{measure}_z") for node in nodes], float)
        axes.hlines(range(len(nodes)), 0, np.nan_to_num(scores), color=BLUE, alpha=0.35)
        axes.plot(scores, range(len(nodes)), "o", color=BLUE)
        axes.set(title=title, xlabel="z-score")
        if np.isnan(scores).all():
            say(axes, "does not vary")
    note_cut(panels[0], len(nodes), len(measured), "strongest nodes")
    return figure
