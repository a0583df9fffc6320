"""The same network for another coding of its values."""

from typing import TypeVar

import numpy as np

from spinet.core.errors import InvalidInputError
from spinet.networks.ising.model import IsingModel
from spinet.networks.registry import model_for
from spinet.networks.view import NetworkView, edges_of

AnyNetwork = TypeVar("AnyNetwork", bound=NetworkView)


def in_plus_minus_coding(network: AnyNetwork) -> AnyNetwork:
    """With the parameters for values coded -1 and +1."""
    if any(node.threshold is None for node in network.nodes):
        title = model_for(network.graph.settings["method"]).title
        message = f"The coding pm1 has no meaning for this {title}. Leave `coding` out."
        raise InvalidInputError(message)
    thresholds = np.array([node.threshold for node in network.nodes])
    model = IsingModel(network.weights(), thresholds).plus_minus_parameters()
    recoded = network.model_copy(deep=True)
    recoded.graph.coding = "pm1"
    for node, threshold in zip(recoded.nodes, model.thresholds.tolist(), strict=True):
        node.threshold = threshold
    recoded.edges = edges_of([node.id for node in network.nodes], model.weights)
    return recoded
