"""How accurate the edges and the centralities are."""

from spinet.analyses.bootstrap.figures import BootstrapFigure, draw
from spinet.analyses.bootstrap.method import check, run
from spinet.analyses.bootstrap.schema import Bootstrap, BootstrapRequest, BootstrapSummary
from spinet.analyses.bootstrap.show import section, table
from spinet.analyses.common.analysis import Analysis

ANALYSIS = Analysis(
    name="bootstrap",
    collection="bootstraps",
    description="Intervals for edges and centralities, and tests of their differences.",
    request=BootstrapRequest,
    result=Bootstrap,
    summary=BootstrapSummary,
    check=check,
    run=run,
    table=table,
    figure=draw,
    figure_options=BootstrapFigure,
    section=section,
    position=20,
)
