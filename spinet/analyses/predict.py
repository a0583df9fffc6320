"""The chance of each node, given what is known of the others."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from spinet.analyses.common.analysis import FEW_NODES, Analysis
from spinet.analyses.common.node_rows import FEW_CELLS, SEED_IF_USED, NodeRows, node_values
from spinet.analyses.common.result import NodeResult
from spinet.compute.tasks import seed_or_new
from spinet.core.errors import counted
from spinet.core.operation import Context
from spinet.core.schema import WithNotices, example
from spinet.maths.ising import prediction
from spinet.maths.ising.inference import EXACT_NODES
from spinet.networks.chances import FromChances, chance_model, check_chances
from spinet.networks.fitted import FittedNetwork
from spinet.output.charts import bar_chart

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class NodePredictions(WithNotices, FromChances, NodeResult):
    model_config = example(
        nodes=["worry", "tense"], probabilities=[[0.23, 0.62]], exact=True, notices=[], seed=None
    )

    nodes: list[str]
    probabilities: list[list[float]]
    exact: bool
    seed: int | None = SEED_IF_USED

    def conclude(self) -> str:
        sums = [sum(row) for row in zip(*self.probabilities, strict=True)]
        n_rows, top = len(self.probabilities), sums.index(max(sums))
        return (
            f"Over {counted(n_rows, 'row')}, {self.nodes[top]} has the highest chance of a yes "
            f"given the other answers: {sums[top] / n_rows:.0%}."
        )


def _check(request: NodeRows, context: Context, network: FittedNetwork) -> None:
    network.require_ising("A prediction")
    context.limits.check_answer(len(request.rows), len(network.names))
    check_chances(request, network, context.limits)


def _is_quick(request: NodeRows, network: FittedNetwork) -> bool:
    """With u unknown values a row has up to 2^u states to list, and some overhead."""
    n_nodes = len(network.names)
    if n_nodes > FEW_NODES or len(request.rows) * n_nodes > FEW_CELLS:
        return False
    rows = (row if isinstance(row, list) else list(row.values()) for row in request.rows)
    unknown = (n_nodes - len(row) + row.count(None) for row in rows)
    return sum(1 << max(count, 10) for count in unknown if count) <= 1 << EXACT_NODES


def _run(request: NodeRows, context: Context, network: FittedNetwork) -> NodePredictions:
    limits = context.limits
    rows, seed = node_values(network.names, request.rows, limits), seed_or_new(request.seed)
    source = chance_model(request, network, context)
    answer = prediction.predict(source.model, rows, seed, limits.max_inference_steps)
    return NodePredictions(
        nodes=network.names,
        probabilities=answer.value.tolist(),
        exact=answer.exact,
        seed=None if answer.exact else seed,
        calibrated=source.is_calibrated,
        notices=answer.notices + source.notices,
    )


def _figure(answer: NodePredictions) -> Figure:
    return bar_chart(answer.nodes, np.mean(answer.probabilities, axis=0), "Mean chance of a 1")


ANALYSIS = Analysis(
    name="predict",
    description="For each node, P(node = 1) given the row's other known values.",
    request=NodeRows,
    result=NodePredictions,
    check=_check,
    is_quick=_is_quick,
    run=_run,
    table=lambda answer: pd.DataFrame(answer.probabilities, columns=answer.nodes),
    figure=_figure,
)
