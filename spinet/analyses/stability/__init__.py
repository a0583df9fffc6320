"""Whether the centralities survive the dropping of rows."""

from spinet.analyses.common.analysis import Analysis
from spinet.analyses.common.measures import MeasureChoice
from spinet.analyses.stability.method import check, run
from spinet.analyses.stability.schema import Stability, StabilityRequest, StabilitySummary
from spinet.analyses.stability.show import draw, section, table

ANALYSIS = Analysis(
    name="stability",
    collection="stabilities",
    description="How well centralities survive the dropping of rows, with the CS coefficients.",
    request=StabilityRequest,
    result=Stability,
    summary=StabilitySummary,
    check=check,
    run=run,
    table=table,
    figure=draw,
    figure_options=MeasureChoice,
    section=section,
    position=30,
)
