"""The centralities of a network's nodes."""

from pydantic import Field

from spinet.analyses.common.measures import (
    MEASURES_EXAMPLE,
    NodeMeasures,
    PerBridgeMeasure,
    highest,
)
from spinet.core.errors import in_words
from spinet.core.notices import Notice
from spinet.core.schema import Concluding, OrNull, example


class NodeCentrality(PerBridgeMeasure[OrNull], NodeMeasures):
    predictability: OrNull = Field(description="Null for a constant node, or without data.")
    group: str | None = None
    bridge_strength_z: OrNull = None
    bridge_expected_influence_z: OrNull = None
    bridge_expected_influence_2step_z: OrNull = None
    bridge_closeness_z: OrNull = None
    bridge_betweenness_z: OrNull = None


class Centrality(Concluding):
    model_config = example(nodes=[MEASURES_EXAMPLE | {"predictability": 0.3}], notices=[])

    nodes: list[NodeCentrality]
    notices: list[Notice]

    @property
    def has_groups(self) -> bool:
        return self.nodes[0].bridge_strength is not None

    def conclude(self) -> str:
        if not (top := highest(self.nodes, "strength")):
            return "The network has no edges, so no node is central."
        names, verb = in_words([node.id for node in top], 4), "is" if len(top) == 1 else "are"
        bridges = in_words([node.id for node in highest(self.nodes, "bridge_strength")], 4)
        joins = f", and the groups are joined most strongly through {bridges}" if bridges else ""
        return f"{names} {verb} most strongly connected (strength {top[0].strength:.2f}){joins}."
