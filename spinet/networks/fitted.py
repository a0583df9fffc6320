"""A network in memory, whether estimated or given, and its stored form."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from spinet.core.archive import Archive
from spinet.core.arrays import Array, Flags, Integers
from spinet.core.errors import InvalidInputError, listing
from spinet.core.notices import Notice
from spinet.data.table import Table
from spinet.networks.ising.data_fit import DataFit
from spinet.networks.ising.model import IsingModel
from spinet.networks.layout import place_nodes
from spinet.networks.model import Estimate, Parameters, Rows
from spinet.networks.registry import NETWORK_MODELS, model_for
from spinet.networks.settings import FitSettings
from spinet.networks.view import GraphView, NetworkView, Node, edges_of, is_set_aside


@dataclass(frozen=True)
class Origin:
    """What a network was estimated from, stored so that analyses need not prepare it again."""

    dataset_id: str
    used: Array  # a bit for each row of the dataset
    rows: Rows
    settings: FitSettings
    fingerprint: str = ""

    def row_numbers(self) -> Integers:
        return np.flatnonzero(np.unpackbits(self.used))


@dataclass(frozen=True)
class NamedModel:
    """What is stored beside the view."""

    names: list[str]
    model: Parameters
    origin: Origin | None = None


_ARCHIVE = Archive(
    NamedModel,
    Origin,
    FitSettings,
    *(stored for model in NETWORK_MODELS for stored in model.stored_classes),
)


@dataclass(frozen=True)
class FittedNetwork:
    model: Parameters
    graph: GraphView
    nodes: list[Node]
    notices: list[Notice]
    origin: Origin | None = None
    table: Table | None = None  # the whole dataset, where it is at hand
    name: str | None = None

    @staticmethod
    def of(names: list[str], estimate: Estimate[Any], graph: dict[str, Any]) -> "FittedNetwork":
        """`graph` has the fields that the weights do not decide."""
        weights, nodes = estimate.model.weights, []
        for j, (x, y) in enumerate(place_nodes(weights)):
            own = {field: values[j].item() for field, values in estimate.node_fields.items()}
            nodes.append(Node(id=names[j], x=x, y=y, **own))
        n_edges = int(np.count_nonzero(np.triu(weights)))
        described = GraphView(n_nodes=len(names), n_edges=n_edges, **graph)
        return FittedNetwork(estimate.model, described, nodes, estimate.notices)

    @staticmethod
    def load(view: Mapping[str, Any], payload: bytes) -> "FittedNetwork":
        stored: NamedModel = _ARCHIVE.load(payload)
        told = NetworkView.model_validate({**view, "edges": []})  # the weights hold those
        return FittedNetwork(
            stored.model, told.graph, told.nodes, told.notices, stored.origin, name=told.name
        )

    def dump(self) -> bytes:
        return _ARCHIVE.dump(NamedModel(self.names, self.model, self.origin))

    @cached_property
    def names(self) -> list[str]:
        return [node.id for node in self.nodes]

    @property
    def view(self) -> NetworkView:
        edges = edges_of(self.names, self.model.weights)
        return NetworkView(
            name=self.name, graph=self.graph, nodes=self.nodes, edges=edges, notices=self.notices
        )

    @property
    def communities(self) -> Integers | None:
        """A number for each node's group, if there are groups for a bridge to join."""
        groups, numbers = np.unique([node.group or "" for node in self.nodes], return_inverse=True)
        return numbers if len(groups) > 1 else None

    @property
    def set_aside(self) -> Flags:
        return np.array([is_set_aside(node, self.graph) for node in self.nodes])

    def with_nodes(self, updates: Mapping[str, Mapping[str, Any]]) -> "FittedNetwork":
        """`updates` are fields by node."""
        nodes = [node.model_copy(update=updates.get(node.id)) for node in self.nodes]
        return replace(self, nodes=nodes)

    def require_origin(self, purpose: str, pointer: str | None = None) -> Origin:
        if self.origin is None:
            raise InvalidInputError(
                f"{purpose} needs the rows behind a network, and an imported one has none. "
                "Estimate the network from a dataset.",
                pointer,
            )
        return self.origin

    def require_ising(self, purpose: str) -> IsingModel:
        if not isinstance(self.model, IsingModel):
            title = model_for(self.graph.settings["method"]).title
            raise InvalidInputError(
                f"{purpose} has no meaning for this {title}: it needs an Ising network, of yes/no "
                "items. Estimate one with the method 'elasso'."
            )
        return self.model

    @cached_property
    def misfit_notices(self) -> list[Notice]:
        """For an answer that rests on an Ising network's chances."""
        prevalences = np.array([node.prevalence for node in self.nodes], float)
        has_data = self.graph.n_rows is not None and not np.isnan(prevalences).any()
        if not has_data or not isinstance(self.model, IsingModel):
            return []
        min_sum = self.graph.settings.get("min_sum") or 0
        return DataFit(self.model, self.names, prevalences, min_sum).notices

    def positions(self, names: Collection[str], pointer: str) -> list[int]:
        known = {name: j for j, name in enumerate(self.names)}
        if unknown := [name for name in names if name not in known]:
            message = f"There is no node {listing(unknown)}. The nodes are {listing(self.names)}."
            raise InvalidInputError(message, pointer)
        return [known[name] for name in names]
