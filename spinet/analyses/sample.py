"""Rows that are simulated from a network."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from pydantic import Field

from spinet.analyses.common.analysis import Analysis
from spinet.analyses.common.node_rows import is_quick_to_list
from spinet.analyses.common.result import NodeResult
from spinet.compute.tasks import seed_or_new
from spinet.core.errors import counted
from spinet.core.operation import Context
from spinet.core.schema import WithNotices, example
from spinet.maths.ising import effort, inference
from spinet.networks.chances import FromChances, UsingChances, chance_model, check_chances
from spinet.networks.fitted import FittedNetwork
from spinet.output.charts import bar_chart

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class SampleRequest(UsingChances):
    model_config = example(n=100, seed=1)

    n: int = Field(ge=1, description="The number of rows.")


class Sample(WithNotices, FromChances, NodeResult):
    model_config = example(
        columns=["worry", "tense"], rows=[[0, 0], [1, 1]], exact=True, notices=[], seed=1
    )

    columns: list[str]
    rows: list[list[int]]
    exact: bool
    seed: int

    def conclude(self) -> str:
        mean = sum(map(sum, self.rows)) / len(self.rows)
        return (
            f"In {counted(len(self.rows), 'simulated row')}, {mean:.1f} of the {len(self.columns)} "
            "nodes are yes on average."
        )


def _check(request: SampleRequest, context: Context, network: FittedNetwork) -> None:
    context.limits.check_answer(request.n, len(network.names))
    steps = effort.of_sample(network.require_ising("A sample"), request.n)
    what, cure = "Drawing these rows takes {} steps", "Ask for fewer at a time"
    context.limits.check_work("max_inference_steps", steps, what, cure)
    check_chances(request, network, context.limits)


def _run(request: SampleRequest, context: Context, network: FittedNetwork) -> Sample:
    seed = seed_or_new(request.seed)
    model, is_calibrated, notices = chance_model(request, network, context)
    answer = inference.sample(model, request.n, seed, context.limits.max_inference_steps)
    return Sample(
        columns=network.names,
        rows=answer.value.tolist(),
        exact=answer.exact,
        seed=seed,
        calibrated=is_calibrated,
        notices=answer.notices + notices,
    )


def _figure(sample: Sample) -> Figure:
    return bar_chart(sample.columns, np.mean(sample.rows, axis=0), "Share of rows with a 1")


ANALYSIS = Analysis(
    name="sample",
    description="Draw independent rows.",
    request=SampleRequest,
    result=Sample,
    check=_check,
    is_quick=lambda request, network: is_quick_to_list(network, request.n),
    run=_run,
    table=lambda sample: pd.DataFrame(sample.rows, columns=sample.columns),
    figure=_figure,
)
