"""How many rows it takes to recover a given network."""

from spinet.analyses.common.analysis import Analysis
from spinet.analyses.sample_size.method import check, run
from spinet.analyses.sample_size.schema import SampleSizeRequest, SampleSizeStudy, SampleSizeSummary
from spinet.analyses.sample_size.show import draw, section, table

ANALYSIS = Analysis(
    name="sample_size_study",
    called="sample_size",
    collection="sample-size-studies",
    description="How many rows it takes to find a share of the edges, or what given sizes find.",
    request=SampleSizeRequest,
    result=SampleSizeStudy,
    summary=SampleSizeSummary,
    check=check,
    run=run,
    table=table,
    figure=draw,
    section=section,
    position=60,
)
