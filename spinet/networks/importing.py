"""From given parameters to a network."""

from spinet.core.limits import Limits
from spinet.networks.fitted import FittedNetwork
from spinet.networks.ising.given import NetworkImport, checked_model
from spinet.networks.model import Estimate


def import_network(request: NetworkImport, limits: Limits) -> FittedNetwork:
    n_nodes = len(request.nodes)
    limits.check_work("max_nodes", n_nodes, "The network has {} nodes", "Send a part of it")
    model = checked_model(request)
    given = Estimate(model, {"threshold": model.thresholds}, [])
    return FittedNetwork.of(request.names, given, {"settings": {"method": "import"}})
