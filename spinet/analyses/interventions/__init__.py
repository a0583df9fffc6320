"""What a shift of each node's threshold would do to the sum score."""

from spinet.analyses.common.analysis import Analysis
from spinet.analyses.interventions.method import check, run
from spinet.analyses.interventions.schema import (
    Intervention,
    InterventionRequest,
    InterventionSummary,
)
from spinet.analyses.interventions.show import draw, section, table

ANALYSIS = Analysis(
    name="intervention",
    called="interventions",
    collection="interventions",
    description="The expected sum score after a shift of each threshold in turn.",
    request=InterventionRequest,
    result=Intervention,
    summary=InterventionSummary,
    check=check,
    run=run,
    table=table,
    figure=draw,
    section=section,
    position=50,
    question=lambda study: (study.direction, frozenset(study.target or [])),
)
