"""Which nodes join communities."""

import numpy as np
from pydantic import BaseModel, Field

from spinet.analyses.common.analysis import Analysis
from spinet.analyses.common.measures import MEASURES_EXAMPLE, NodeMeasures, by_node, draw_measures
from spinet.core.errors import InvalidInputError, listing
from spinet.core.notices import Notice
from spinet.core.operation import Context
from spinet.core.presentation import frame_of
from spinet.core.schema import Request, example
from spinet.networks.centrality import bridge_centralities
from spinet.networks.fitted import FittedNetwork


class NodeBridges(NodeMeasures):
    community: str | int


class BridgeRequest(Request):
    model_config = example(communities={"worry": "anxiety", "tense": "body"})

    communities: dict[str, str | int] = Field(description="Each node's community.")


class Bridges(BaseModel):
    model_config = example(nodes=[MEASURES_EXAMPLE | {"community": "anxiety"}], notices=[])

    nodes: list[NodeBridges]
    notices: list[Notice]


def _run(request: BridgeRequest, context: Context, network: FittedNetwork) -> Bridges:
    given = request.communities
    network.positions(given, "/communities")
    if absent := [name for name in network.names if name not in given]:
        message = f"There is no community for {listing(absent)}. Give every node one."
        raise InvalidInputError(message, "/communities")
    communities = [given[name] for name in network.names]
    labels, numbers = np.unique(list(map(str, communities)), return_inverse=True)
    if len(labels) < 2:
        message = "Bridges join communities, and all nodes are in one. Name at least two."
        raise InvalidInputError(message, "/communities")
    notices = []
    if (network.model.weights < 0).any():
        message = "Bridge closeness and betweenness leave out the negative edges."
        notices.append(Notice("negative-edges-dropped", message))
    nodes = by_node(network.names, bridge_centralities(network.model.weights, numbers))
    both = zip(nodes, communities, strict=True)
    return Bridges(nodes=[NodeBridges(**node, community=c) for node, c in both], notices=notices)


def _headline(bridges: Bridges) -> str:
    strongest = max(bridges.nodes, key=lambda node: node.strength or 0)
    if not strongest.strength:
        return "No edge joins two communities."
    return f"{strongest.id} has the highest bridge strength, {strongest.strength:.2f}."


ANALYSIS = Analysis(
    name="bridges",
    description="The centralities towards the other communities only.",
    request=BridgeRequest,
    result=Bridges,
    run=_run,
    headline=_headline,
    table=lambda bridges: frame_of(bridges.nodes, NodeBridges),
    figure=lambda bridges: draw_measures(bridges.nodes),
)
