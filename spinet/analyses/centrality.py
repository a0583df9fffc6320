"""Which nodes are central."""

import numpy as np
from pydantic import BaseModel, Field

from spinet.analyses.common.analysis import Analysis
from spinet.analyses.common.measures import (
    MEASURES_EXAMPLE,
    TITLES,
    NodeMeasures,
    by_node,
    draw_measures,
)
from spinet.analyses.common.section import Chart, Grid, Section, Subject, number
from spinet.core.notices import Notice
from spinet.core.operation import Context
from spinet.core.presentation import frame_of
from spinet.core.schema import OrNull, Request, example
from spinet.networks.centrality import centralities
from spinet.networks.fitted import FittedNetwork
from spinet.networks.registry import model_for

_NODE_FIELDS = {"prevalence": "Prevalence", "share_imputed": "Imputed", "threshold": "Threshold"}
_REFERENCES = {
    "Haslbeck & Waldorp, 2018": "Haslbeck, J. M. B., & Waldorp, L. J. (2018). How well do network "
    "models predict observations? On the importance of predictability in network models. Behavior "
    "Research Methods, 50, 853-861. doi:10.3758/s13428-017-0910-x",
    "Robinaugh et al., 2016": "Robinaugh, D. J., Millner, A. J., & McNally, R. J. (2016). "
    "Identifying highly influential nodes in the complicated grief network. Journal of Abnormal "
    "Psychology, 125, 747-757. doi:10.1037/abn0000181",
}


class NodeCentrality(NodeMeasures):
    predictability: OrNull = Field(description="Null for a constant node, or without data.")


class Centrality(BaseModel):
    model_config = example(nodes=[MEASURES_EXAMPLE | {"predictability": 0.3}], notices=[])

    nodes: list[NodeCentrality]
    notices: list[Notice]


def _run(request: Request, context: Context, network: FittedNetwork) -> Centrality:
    measured, notices = centralities(network.model.weights), []
    if n_outside := int(np.isnan(measured.closeness).sum()):
        message = f"Nodes outside the largest component have no closeness: {n_outside} of them."
        notices.append(Notice("no-closeness", message))
    both = zip(network.nodes, by_node(network.names, measured), strict=True)
    nodes = [NodeCentrality(**own, predictability=node.predictability) for node, own in both]
    return Centrality(nodes=nodes, notices=notices)


def _headline(centrality: Centrality) -> str:
    strongest = max(centrality.nodes, key=lambda node: node.strength or 0)
    if not strongest.strength:
        return "The network has no edges, so no node is central."
    return f"{strongest.id} has the highest strength, {strongest.strength:.2f}."


def _section(centrality: Centrality, subject: Subject) -> Section:
    methods = (
        "We computed each node's strength, expected influence (Robinaugh et al., 2016), closeness "
        "and betweenness, with the inverse of an edge's absolute weight as its length."
    )
    if any(node.predictability is not None for node in centrality.nodes):
        meaning = model_for(subject.network.graph.settings["method"]).predictability
        methods += f" Predictability is {meaning}, in the same rows (Haslbeck & Waldorp, 2018)."
    nodes = subject.network.nodes
    shown = [name for name in _NODE_FIELDS if any(getattr(own, name) is not None for own in nodes)]
    headings = ["Node", *map(_NODE_FIELDS.__getitem__, shown), *TITLES.values(), "Predictability"]
    rows = [
        [
            node.id,
            *(number(getattr(node, name)) for name in shown),
            *map(number, (own.strength, own.expected_influence)),
            number(own.closeness, 4),
            number(own.betweenness, 1),
            number(own.predictability),
        ]
        for node, own in zip(nodes, centrality.nodes, strict=True)
    ]
    return Section(
        title="Centrality",
        parts=[Chart("Centralities as z-scores, in order of strength."), Grid(headings, rows)],
        methods=methods,
        references=_REFERENCES,
    )


ANALYSIS = Analysis(
    name="centrality",
    description="Each node's centralities, raw and as z-scores, and its predictability.",
    request=Request,
    result=Centrality,
    run=_run,
    headline=_headline,
    table=lambda centrality: frame_of(centrality.nodes, NodeCentrality),
    figure=lambda centrality: draw_measures(centrality.nodes),
    section=_section,
    position=10,
)
