"""The chance of each node, given what is known of the others."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from pydantic import BaseModel

from spinet.analyses.common.analysis import Analysis
from spinet.analyses.common.ising_only import SEED_IF_USED, NodeRows, node_values, require_ising
from spinet.core.checks import seed_or_new
from spinet.core.drawing.charts import bar_chart
from spinet.core.errors import counted
from spinet.core.operation import Context
from spinet.core.schema import example
from spinet.networks.fitted import FittedNetwork
from spinet.networks.ising import inference


class NodePredictions(BaseModel):
    model_config = example(
        nodes=["worry", "tense"], probabilities=[[0.23, 0.62]], exact=True, seed=None
    )

    nodes: list[str]
    probabilities: list[list[float]]
    exact: bool
    seed: int | None = SEED_IF_USED


def _run(request: NodeRows, context: Context, network: FittedNetwork) -> NodePredictions:
    model, limits = require_ising(network, "A prediction"), context.limits
    rows, seed = node_values(network.names, request.rows, limits), seed_or_new(request.seed)
    answer = inference.predict(model, rows, seed, limits.max_inference_steps)
    return NodePredictions(
        nodes=network.names,
        probabilities=answer.value.tolist(),
        exact=answer.exact,
        seed=None if answer.exact else seed,
    )


def _figure(answer: NodePredictions) -> Figure:
    return bar_chart(answer.nodes, np.mean(answer.probabilities, axis=0), "Mean chance of a 1")


ANALYSIS = Analysis(
    name="predict",
    description="For each node, P(node = 1) given the row's other known values.",
    request=NodeRows,
    result=NodePredictions,
    run=_run,
    headline=lambda answer: (
        f"Each node's chance of a 1, in {counted(len(answer.probabilities), 'row')}."
    ),
    table=lambda answer: pd.DataFrame(answer.probabilities, columns=answer.nodes),
    figure=_figure,
)
