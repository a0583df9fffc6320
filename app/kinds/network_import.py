"""Store a network that is known already, as from a paper."""

from collections import Counter
from typing import Annotated

import numpy as np
from pydantic import Field

from app.kinds.base import NewObject, Request, example
from app.kinds.network_object import NamedModel, network_product
from spinet.core.errors import InvalidInputError, listing, pointer_to, quoted
from spinet.core.limits import Limits
from spinet.data.table.values import tidy
from spinet.networks.ising.model import IsingModel

Parameter = Annotated[float, Field(ge=-1e6, le=1e6)]


class NetworkImport(Request):
    model_config = example(
        nodes=["worry", "tense"], weights=[[0, 1.4], [1.4, 0]], thresholds=[-1.2, -0.9]
    )

    nodes: list[str] = Field(min_length=1)
    weights: list[list[Parameter]] = Field(description="Symmetric, for values coded 0 and 1.")
    thresholds: list[Parameter]


def import_network(request: NetworkImport, limits: Limits) -> NewObject:
    return network_product(checked_model(request, limits), {"settings": {"method": "import"}}, [])


def checked_model(request: NetworkImport, limits: Limits) -> NamedModel:
    names, p = [tidy(name) for name in request.nodes], len(request.nodes)
    limits.check_work("max_nodes", p, "The network has {} nodes", "Send a part of it")
    if unfit := [name for name, count in Counter(names).items() if count > 1 or not name]:
        raise InvalidInputError(
            f"Each node needs a name of its own, unlike {listing(unfit)}.", "/nodes"
        )
    if len(request.thresholds) != p:
        message = f"There are {p} nodes but {len(request.thresholds)} thresholds. Give one each."
        raise InvalidInputError(message, "/thresholds")
    if len(request.weights) != p or any(len(row) != p for row in request.weights):
        raise InvalidInputError(f"With {p} nodes, weights must be {p} rows of {p}.", "/weights")

    weights = np.array(request.weights)
    for j in np.flatnonzero(weights.diagonal())[:1]:
        message = f"{quoted(names[j])} has an edge to itself. Set the diagonal to 0."
        raise InvalidInputError(message, pointer_to("weights", j, j))
    for j, k in np.argwhere(~np.isclose(weights, weights.T, rtol=1e-9, atol=1e-12))[:1]:
        raise InvalidInputError(
            f"weights must be symmetric, but between {quoted(names[j])} and {quoted(names[k])} it "
            f"has {weights[j, k]:g} and {weights[k, j]:g}. Give both the same value.",
            pointer_to("weights", j, k),
        )
    model = IsingModel((weights + weights.T) / 2, np.array(request.thresholds))
    return NamedModel(names, model)
