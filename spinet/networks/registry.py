"""Every network model."""

from typing import Any

from spinet.networks.gaussian.definition import GAUSSIAN
from spinet.networks.ising.definition import ISING
from spinet.networks.model import NetworkModel

NETWORK_MODELS: tuple[NetworkModel[Any, Any], ...] = (ISING, GAUSSIAN)

_BY_METHOD = {method: model for model in NETWORK_MODELS for method in model.methods}
METHODS = tuple(_BY_METHOD)


def model_for(method: str) -> NetworkModel[Any, Any]:
    """A network that was given, and not estimated, has the method "import"."""
    return ISING if method == "import" else _BY_METHOD[method]
