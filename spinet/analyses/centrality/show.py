"""Centralities as a table, a figure and a section of the report."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from spinet.analyses.centrality.schema import Centrality, NodeCentrality
from spinet.analyses.common.measures import (
    USUAL,
    USUAL_BRIDGES,
    draw_z_scores,
    title_of,
    to_draw,
)
from spinet.analyses.common.section import Chart, Grid, Section, Subject, number
from spinet.core.presentation import frame_of
from spinet.networks.registry import model_for
from spinet.networks.view import NetworkView

_DECIMALS = {"closeness": 4, "bridge_closeness": 3, "betweenness": 1, "bridge_betweenness": 1}
_GROUPINGS = {
    None: "The nodes were assigned to {} groups.",
    "walktrap": "The walktrap algorithm (Pons & Latapy, 2005), with walks of four steps on the "
    "absolute weights, found {} groups of nodes.",
    "louvain": "The Louvain algorithm (Blondel et al., 2008), on the absolute weights, found {} "
    "groups of nodes.",
}
_REFERENCES = {
    "Blondel et al., 2008": "Blondel, V. D., Guillaume, J.-L., Lambiotte, R., & Lefebvre, E. "
    "(2008). Fast unfolding of communities in large networks. Journal of Statistical Mechanics, "
    "P10008. doi:10.1088/1742-5468/2008/10/P10008",
    "Haslbeck & Waldorp, 2018": "Haslbeck, J. M. B., & Waldorp, L. J. (2018). How well do network "
    "models predict observations? On the importance of predictability in network models. Behavior "
    "Research Methods, 50, 853-861. doi:10.3758/s13428-017-0910-x",
    "Jones et al., 2021": "Jones, P. J., Ma, R., & McNally, R. J. (2021). Bridge centrality: A "
    "network approach to understanding comorbidity. Multivariate Behavioral Research, 56, 353-367. "
    "doi:10.1080/00273171.2019.1614898",
    "Pons & Latapy, 2005": "Pons, P., & Latapy, M. (2005). Computing communities in large networks "
    "using random walks. In Computer and Information Sciences: ISCIS 2005 (pp. 284-293). Springer. "
    "doi:10.1007/11569596_31",
    "Robinaugh et al., 2016": "Robinaugh, D. J., Millner, A. J., & McNally, R. J. (2016). "
    "Identifying highly influential nodes in the complicated grief network. Journal of Abnormal "
    "Psychology, 125, 747-757. doi:10.1037/abn0000181",
}


def table(centrality: Centrality) -> pd.DataFrame:
    frame = frame_of(centrality.nodes, NodeCentrality)
    of_groups = [name for name in frame if name.startswith(("bridge_", "group"))]
    return frame if centrality.has_groups else frame.drop(columns=of_groups)


def draw(centrality: Centrality, measures: Sequence[str] | None = None) -> Figure:
    return draw_z_scores(centrality.nodes, to_draw(measures, has_groups=centrality.has_groups))


def section(centrality: Centrality, subject: Subject) -> Section:
    parts: list[Chart | Grid] = [
        Chart("Centralities as z-scores, in order of strength."),
        _grid(centrality, (*USUAL, "predictability")),
    ]
    if centrality.has_groups:
        caption = "Centralities towards the other groups, as z-scores."
        parts += [Chart(caption, {"measures": USUAL_BRIDGES}), _grid(centrality, USUAL_BRIDGES)]
    return Section(
        title="Centrality",
        parts=parts,
        methods=_methods(centrality, subject.network),
        references=_REFERENCES,
    )


def _grid(centrality: Centrality, measures: Sequence[str]) -> Grid:
    rows = [
        [node.id, *(number(getattr(node, name), _DECIMALS.get(name, 2)) for name in measures)]
        for node in centrality.nodes
    ]
    return Grid(["Node", *map(title_of, measures)], rows)


def _methods(centrality: Centrality, network: NetworkView) -> str:
    sentences = [
        "We computed each node's strength, expected influence (Robinaugh et al., 2016), closeness "
        "and betweenness, with the inverse of an edge's absolute weight as its length."
    ]
    if any(node.closeness is None for node in centrality.nodes):
        sentences.append("Nodes outside the largest connected part had no closeness.")
    if any(node.predictability is not None for node in centrality.nodes):
        meaning = model_for(network.graph.settings["method"]).predictability
        sentences.append(
            f"Predictability is {meaning}, in the same rows (Haslbeck & Waldorp, 2018)."
        )
    if centrality.has_groups:
        n_groups = len({node.group for node in network.nodes})
        sentences += [
            _GROUPINGS[network.graph.grouped_by].format(n_groups),
            "Bridge centralities (Jones et al., 2021) count only a node's ties to other groups.",
        ]
    return " ".join(sentences)
