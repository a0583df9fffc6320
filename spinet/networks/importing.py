"""An Ising network whose parameters are known already, as from a paper."""

from collections import Counter
from typing import Annotated

import numpy as np
from pydantic import Field

from spinet.core.errors import InvalidInputError, listing, pointer_to, quoted
from spinet.core.limits import Limits
from spinet.core.schema import NOT_COPIED, Request, example
from spinet.data.table.values import tidy
from spinet.maths.ising.model import IsingModel
from spinet.networks.fitted import FittedNetwork
from spinet.networks.models.base import Estimate
from spinet.networks.schema import Parameter


class NetworkImport(Request):
    model_config = example(
        nodes=["worry", "tense"], weights=[[0, 1.4], [1.4, 0]], thresholds=[-1.2, -0.9]
    )

    nodes: list[str] = Field(min_length=1)
    weights: list[Annotated[list[Parameter], NOT_COPIED]] = Field(
        description="Symmetric, for values coded 0 and 1."
    )
    thresholds: list[Parameter]

    @property
    def names(self) -> list[str]:
        return [tidy(name) for name in self.nodes]


def _checked_model(request: NetworkImport) -> IsingModel:
    names, p = request.names, len(request.nodes)
    if unfit := [name for name, count in Counter(names).items() if count > 1 or not name]:
        raise InvalidInputError(
            f"Each node needs a name of its own, unlike {listing(unfit)}.", "/nodes"
        )
    if len(request.thresholds) != p:
        message = f"There are {p} nodes but {len(request.thresholds)} thresholds. Give one each."
        raise InvalidInputError(message, "/thresholds")
    if len(request.weights) != p or any(len(row) != p for row in request.weights):
        raise InvalidInputError(f"With {p} nodes, weights must be {p} rows of {p}.", "/weights")

    weights = np.array(request.weights, float)
    if weights.diagonal().any():
        j = np.flatnonzero(weights.diagonal())[0]
        message = f"{quoted(names[j])} has an edge to itself. Set the diagonal to 0."
        raise InvalidInputError(message, pointer_to("weights", j, j))
    differs = ~np.isclose(weights, weights.T, rtol=1e-9, atol=1e-12)
    if differs.any():
        j, k = np.argwhere(differs)[0]
        raise InvalidInputError(
            f"weights must be symmetric, but between {quoted(names[j])} and {quoted(names[k])} it "
            f"has {weights[j, k]:g} and {weights[k, j]:g}. Give both the same value.",
            pointer_to("weights", j, k),
        )
    return IsingModel((weights + weights.T) / 2, np.array(request.thresholds))


def import_network(request: NetworkImport, limits: Limits) -> FittedNetwork:
    n_nodes = len(request.nodes)
    limits.check_work("max_nodes", n_nodes, "The network has {} nodes", "Send a part of it")
    model = _checked_model(request)
    given = Estimate(model, {"threshold": model.thresholds, "kind": np.full(n_nodes, "binary")}, [])
    return FittedNetwork.of(request.names, given, {"settings": {"method": "import"}})
