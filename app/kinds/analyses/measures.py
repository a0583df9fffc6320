"""The centralities of a stored network. They need no job."""

from typing import Any, Generic, TypeVar

import numpy as np
from pydantic import BaseModel, Field

from app.kinds.base import OrNull, Request, example
from app.kinds.network_object import NamedModel, Network
from spinet.core.errors import InvalidInputError, listing
from spinet.core.notices import Notice
from spinet.networks.centrality import (
    MEASURES,
    Centralities,
    bridge_centralities,
    centralities,
    z_scores,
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


class NodeCentrality(NodeMeasures):
    predictability: OrNull = Field(description="Null for a constant node, or without data.")


class NodeBridges(NodeMeasures):
    community: str | int


_EXAMPLE = {"id": "worry"} | dict.fromkeys(MEASURES, 1.4) | {f"{m}_z": 0.7 for m in MEASURES}


class Centrality(BaseModel):
    model_config = example(nodes=[_EXAMPLE | {"predictability": 0.3}], notices=[])

    nodes: list[NodeCentrality]
    notices: list[Notice]


class BridgeRequest(Request):
    model_config = example(communities={"worry": "anxiety", "tense": "body"})

    communities: dict[str, str | int] = Field(description="Each node's community.")


class Bridges(BaseModel):
    model_config = example(nodes=[_EXAMPLE | {"community": "anxiety"}], notices=[])

    nodes: list[NodeBridges]
    notices: list[Notice]


def centrality(network: Network) -> Centrality:
    measured, notices = centralities(network.weights()), []
    if n_outside := int(np.isnan(measured.closeness).sum()):
        message = f"Nodes outside the largest component have no closeness: {n_outside} of them."
        notices.append(Notice("no-closeness", message))
    both = zip(network.nodes, _by_node([node.id for node in network.nodes], measured), strict=True)
    nodes = [NodeCentrality(**own, predictability=node.predictability) for node, own in both]
    return Centrality(nodes=nodes, notices=notices)


def bridges(network: NamedModel, request: BridgeRequest) -> Bridges:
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
    nodes = _by_node(network.names, bridge_centralities(network.model.weights, numbers))
    pairs = zip(nodes, communities, strict=True)
    return Bridges(nodes=[NodeBridges(**node, community=c) for node, c in pairs], notices=notices)


def _by_node(names: list[str], measured: Centralities) -> list[dict[str, Any]]:
    raw = measured._asdict()
    columns = raw | {f"{measure}_z": z_scores(values) for measure, values in raw.items()}
    return [
        {"id": name} | {field: values[j] for field, values in columns.items()}
        for j, name in enumerate(names)
    ]
