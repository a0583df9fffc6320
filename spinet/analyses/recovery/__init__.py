"""One cell of the eLasso paper's recovery study."""

from spinet.analyses.common.analysis import Analysis
from spinet.analyses.recovery.method import check, run
from spinet.analyses.recovery.schema import RecoveryRequest, RecoveryStudy
from spinet.analyses.recovery.show import draw, table

ANALYSIS = Analysis(
    name="recovery_study",
    inputs={},
    collection="recovery-studies",
    description="How well an estimator recovers random networks, as in the eLasso paper.",
    request=RecoveryRequest,
    result=RecoveryStudy,
    check=check,
    run=run,
    table=table,
    figure=draw,
)
