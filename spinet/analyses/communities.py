"""Which nodes belong together."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from pydantic import Field

from spinet.analyses.common.analysis import Analysis
from spinet.analyses.common.result import NodeResult
from spinet.compute.tasks import MAX_SEED
from spinet.core.errors import counted, listing
from spinet.core.notices import Notice
from spinet.core.operation import Context
from spinet.core.schema import Request, WithNotices, example
from spinet.maths.graphs.communities import (
    DEFAULT_SEED,
    CommunityMethod,
    modularity,
)
from spinet.networks.fitted import FittedNetwork
from spinet.output.charts import bar_chart

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class CommunityRequest(Request):
    method: CommunityMethod = Field("walktrap", description="Both use the absolute weights.")
    seed: int = Field(DEFAULT_SEED, ge=0, le=MAX_SEED, description="For `louvain`.")


class Communities(WithNotices, NodeResult):
    model_config = example(
        notices=[],
        method="walktrap",
        seed=None,
        communities={"worry": "1", "tense": "1", "sad": "2"},
        modularity=0.37,
    )

    method: CommunityMethod
    seed: int | None
    communities: dict[str, str] = Field(description="By node. A network takes this as `groups`.")
    modularity: float | None = Field(description="Null without edges.")

    def conclude(self) -> str:
        if self.modularity is None:
            return "The network has no edges, so each node is on its own."
        groups = counted(len(set(self.communities.values())), "group")
        return (
            f"The nodes form {groups}, with a modularity of {self.modularity:z.2f}, where 0 is no "
            "better than chance."
        )


def _run(request: CommunityRequest, context: Context, network: FittedNetwork) -> Communities:
    weights = network.weights
    found = network.find_communities(request.method, context.limits, request.seed)
    has_edges = weights.any(axis=0) | weights.any(axis=1)
    alone = [network.names[j] for j in np.flatnonzero(~has_edges)]
    message = f"These nodes have no edges, so each is a group of its own: {listing(alone, 30)}."
    return Communities(
        method=request.method,
        seed=request.seed if request.method == "louvain" else None,
        communities=dict(zip(network.names, map(str, found), strict=True)),
        modularity=modularity(weights, found),
        notices=[Notice("unconnected-nodes", message)] if alone else [],
    )


def _table(found: Communities) -> pd.DataFrame:
    return pd.DataFrame(found.communities.items(), columns=["id", "community"])


def _figure(found: Communities) -> Figure:
    sizes = Counter(found.communities.values())
    return bar_chart([f"Group {name}" for name in sizes], list(sizes.values()), "Nodes")


ANALYSIS = Analysis(
    name="communities",
    description="Find groups of nodes that are tied to each other.",
    request=CommunityRequest,
    result=Communities,
    is_query=True,
    run=_run,
    table=_table,
    figure=_figure,
)
