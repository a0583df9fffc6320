"""A stored network, whether estimated or imported, and its node-link form."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from app.archive import Archive
from app.arrays import Floats
from app.ising.elasso import ElassoFit
from app.ising.layout import place_nodes
from app.ising.model import IsingModel
from app.kinds.base import ObjectType, Product, Stored, example
from app.notices import Notice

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
    penalty: float | None = Field(alias="lambda")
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


@dataclass(frozen=True)
class NamedModel:
    names: list[str]
    model: IsingModel
    slopes: Floats | None = None  # each node's own regression, if it was estimated


_ARCHIVE = Archive(NamedModel, IsingModel)

NETWORK = ObjectType("network", "networks", Network, NetworkSummary, _ARCHIVE.load)


def network_product(
    names: list[str], source: ElassoFit | IsingModel, graph: dict[str, Any], notices: list[Notice]
) -> Product:
    fit, model = (source, source.model) if isinstance(source, ElassoFit) else (None, source)
    nodes = [
        {
            "id": name,
            "threshold": model.thresholds[j],
            "prevalence": fit.prevalences[j] if fit else None,
            "lambda": fit.lambdas[j] if fit and not np.isnan(fit.lambdas[j]) else None,
            "x": x,
            "y": y,
        }
        for j, (name, (x, y)) in enumerate(zip(names, place_nodes(model), strict=True))
    ]
    edges = _edges(names, model)
    graph = graph | {"n_nodes": len(nodes), "n_edges": len(edges)}
    payload = _ARCHIVE.dump(NamedModel(names, model, fit.slopes if fit else None))
    fields = {"graph": graph, "nodes": nodes, "edges": edges, "notices": notices}
    return NETWORK.product(fields, payload, [graph["dataset_id"]] if fit else [])


def in_plus_minus_coding(network: Network, stored: NamedModel) -> Network:
    model = stored.model.plus_minus_parameters()
    recoded = network.model_copy(deep=True)
    recoded.graph.coding = "pm1"
    for node, threshold in zip(recoded.nodes, model.thresholds.tolist(), strict=True):
        node.threshold = threshold
    recoded.edges = _edges(stored.names, model)
    return recoded


def _edges(names: list[str], model: IsingModel) -> list[Edge]:
    return [Edge(source=names[j], target=names[k], weight=w) for j, k, w in model.edges()]
