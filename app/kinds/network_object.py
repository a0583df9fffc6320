"""A stored network, whether estimated or imported, and its node-link form."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from app.kinds.base import NewObject, ObjectType, OrNull, Stored, example
from spinet.core.archive import Archive
from spinet.core.arrays import Array, Floats, Integers
from spinet.core.errors import InvalidInputError, listing
from spinet.core.notices import Notice
from spinet.networks.ising.estimation import Fit, FitSettings
from spinet.networks.ising.model import IsingModel
from spinet.networks.ising.rows import BinaryRows
from spinet.networks.layout import place_nodes

Coding = Literal["01", "pm1"]


class Graph(BaseModel):
    dataset_id: str | None = None
    n_rows: int | None = Field(None, description="The rows that were used.")
    n_rows_dropped: int | None = Field(None, description="The rows that had missing values.")
    n_nodes: int
    n_edges: int
    coding: Coding = "01"
    settings: dict[str, Any]


class Node(BaseModel):
    id: str
    threshold: float
    prevalence: float | None
    penalty: OrNull = Field(alias="lambda")
    predictability: OrNull = None
    x: float
    y: float


class Edge(BaseModel):
    source: str
    target: str
    weight: float


class NetworkSummary(Stored):
    graph: Graph


class Network(NetworkSummary):
    model_config = example(
        id="8c41d0f29ab7e365",
        created_at="2027-01-05T09:30:00Z",
        notices=[],
        graph={"n_rows": 800, "n_rows_dropped": 0, "n_nodes": 2, "n_edges": 1, "settings": {}},
        directed=False,
        multigraph=False,
        nodes=[
            {"id": "worry", "threshold": -1.2, "prevalence": 0.4, "lambda": 0.01, "x": -1, "y": 0},
            {"id": "tense", "threshold": -0.9, "prevalence": 0.5, "lambda": 0.01, "x": 1, "y": 0},
        ],
        edges=[{"source": "worry", "target": "tense", "weight": 1.4}],
    )

    directed: bool = False
    multigraph: bool = False
    nodes: list[Node]
    edges: list[Edge]

    def weights(self) -> Floats:
        positions = {node.id: j for j, node in enumerate(self.nodes)}
        upper = np.zeros((len(positions), len(positions)))
        for edge in self.edges:
            upper[positions[edge.source], positions[edge.target]] = edge.weight
        return upper + upper.T


@dataclass(frozen=True)
class Origin:
    """What a network was estimated from, stored so that analyses need not prepare it again."""

    dataset_id: str
    used: Array  # a bit for each row of the dataset
    rows: BinaryRows
    settings: FitSettings

    def row_numbers(self) -> Integers:
        return np.flatnonzero(np.unpackbits(self.used))


@dataclass(frozen=True)
class NamedModel:
    names: list[str]
    model: IsingModel
    origin: Origin | None = None

    def require_origin(self, purpose: str, pointer: str | None = None) -> Origin:
        if self.origin is None:
            raise InvalidInputError(
                f"{purpose} needs the rows behind a network, and an imported one has none. "
                "Estimate the network from a dataset.",
                pointer,
            )
        return self.origin

    def positions(self, names: Collection[str], pointer: str) -> list[int]:
        known = {name: j for j, name in enumerate(self.names)}
        if unknown := [name for name in names if name not in known]:
            message = f"There is no node {listing(unknown)}. The nodes are {listing(self.names)}."
            raise InvalidInputError(message, pointer)
        return [known[name] for name in names]


ARCHIVE = Archive(NamedModel, IsingModel, Origin, BinaryRows, FitSettings)

NETWORK = ObjectType("network", "networks", Network, NetworkSummary, ARCHIVE.load)


def network_product(
    network: NamedModel, graph: dict[str, Any], notices: list[Notice], fit: Fit | None = None
) -> NewObject:
    names, model = network.names, network.model
    nodes = [
        {
            "id": name,
            "threshold": model.thresholds[j],
            "prevalence": fit.prevalences[j] if fit else None,
            "lambda": fit.lambdas[j] if fit else None,
            "predictability": fit.predictability[j] if fit else None,
            "x": x,
            "y": y,
        }
        for j, (name, (x, y)) in enumerate(zip(names, place_nodes(model.weights), strict=True))
    ]
    edges = _edges(names, model)
    graph = graph | {"n_nodes": len(nodes), "n_edges": len(edges)}
    fields = {"graph": graph, "nodes": nodes, "edges": edges, "notices": notices}
    needs = [network.origin.dataset_id] if network.origin else []
    return NETWORK.product(fields, ARCHIVE.dump(network), needs)


def in_plus_minus_coding(network: Network) -> Network:
    thresholds = np.array([node.threshold for node in network.nodes])
    model = IsingModel(network.weights(), thresholds).plus_minus_parameters()
    recoded = network.model_copy(deep=True)
    recoded.graph.coding = "pm1"
    for node, threshold in zip(recoded.nodes, model.thresholds.tolist(), strict=True):
        node.threshold = threshold
    recoded.edges = _edges([node.id for node in network.nodes], model)
    return recoded


def _edges(names: list[str], model: IsingModel) -> list[Edge]:
    return [Edge(source=names[j], target=names[k], weight=w) for j, k, w in model.edges()]
