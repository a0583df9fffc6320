"""Which nodes are central, and which join the groups."""

import numpy as np

from spinet.analyses.centrality.schema import Centrality, NodeCentrality
from spinet.analyses.centrality.show import draw, section, table
from spinet.analyses.common.analysis import Analysis
from spinet.analyses.common.measures import NEGATIVE_EDGES_DROPPED, MeasureChoice, by_node
from spinet.core.notices import Notice
from spinet.core.operation import Context
from spinet.core.schema import Request
from spinet.networks.centrality import measure_nodes
from spinet.networks.fitted import FittedNetwork


def _run(request: Request, context: Context, network: FittedNetwork) -> Centrality:
    weights, communities, notices = network.model.weights, network.communities, []
    measured = measure_nodes(weights, communities)
    if n_outside := int(np.isnan(measured["closeness"]).sum()):
        message = f"Nodes outside the largest component have no closeness: {n_outside} of them."
        notices.append(Notice("no-closeness", message))
    if communities is not None and (weights < 0).any():
        notices.append(NEGATIVE_EDGES_DROPPED)
    nodes = [
        NodeCentrality(**own, predictability=node.predictability, group=node.group)
        for node, own in zip(network.nodes, by_node(network.names, measured), strict=True)
    ]
    return Centrality(nodes=nodes, notices=notices)


ANALYSIS = Analysis(
    name="centrality",
    description="Each node's centralities, raw and as z-scores, and its predictability.",
    request=Request,
    result=Centrality,
    run=_run,
    table=table,
    figure=draw,
    figure_options=MeasureChoice,
    section=section,
    position=10,
)
