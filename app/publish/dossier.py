"""A network with all that has been found out about it."""

from dataclasses import dataclass

from app.kinds.analyses.bootstrap import Bootstrap
from app.kinds.analyses.comparison_object import Comparison
from app.kinds.analyses.interventions import Intervention
from app.kinds.analyses.sample_size import SampleSizeStudy
from app.kinds.analyses.stability import Stability
from app.kinds.network_object import Network


@dataclass(frozen=True)
class Dossier:
    """Of each analysis, the newest."""

    network: Network
    dataset_name: str | None = None
    bootstrap: Bootstrap | None = None
    stability: Stability | None = None
    comparison: Comparison | None = None
    intervention: Intervention | None = None
    sample_size_study: SampleSizeStudy | None = None
