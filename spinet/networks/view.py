"""A network in node-link form, as networkx and D3 read it."""

from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from spinet.core.arrays import Floats
from spinet.core.schema import OrNull, WithNotices

Coding = Literal["01", "pm1"]


class Calibration(BaseModel):
    seed: int
    exact: bool = Field(description="Whether all sums were exact, so that the seed had no effect.")
    prevalence_gap: float = Field(description="The largest between the model and the data.")
    sum_sd: float = Field(description="The SD of the sum score in the model.")
    observed_sum_sd: float


class GraphView(BaseModel):
    n_rows: int | None = Field(None, description="The rows that were used.")
    n_rows_dropped: int | None = Field(None, description="The rows that had missing values.")
    n_missing: int | None = Field(None, description="The missing answers in the rows used.")
    n_nodes: int
    n_edges: int
    coding: Coding = "01"
    settings: dict[str, Any]
    calibration: Calibration | None = None
    calibrated_from: str | None = Field(None, description="On a server, the id of its source.")


class Node(BaseModel):
    id: str
    threshold: float | None = None
    prevalence: float | None = None
    penalty: OrNull = Field(None, alias="lambda")
    predictability: OrNull = None
    share_imputed: float | None = None
    x: float
    y: float


class Edge(BaseModel):
    source: str
    target: str
    weight: float


class NetworkOverview(WithNotices):
    graph: GraphView


class NetworkView(NetworkOverview):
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


def edges_of(names: list[str], weights: Floats) -> list[Edge]:
    return [
        Edge(source=names[j], target=names[k], weight=float(weights[j, k]))
        for j, k in np.argwhere(np.triu(weights))
    ]
