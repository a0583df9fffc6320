"""The job that compares groups of a network's rows. It stores a network for each, too."""

from dataclasses import replace

from app.jobs.analyses import ANALYSIS_JOBS
from app.jobs.kind import Ids, JobKind
from app.jobs.networks import new_network
from app.jobs.objects import NewObject, fields_of
from spinet.analyses.comparison.by_column import COMPARE_BY_COLUMN, Compared
from spinet.analyses.comparison.schema import ColumnComparisonRequest

COMPARISON = ANALYSIS_JOBS["comparison"].result


class ColumnComparisonParameters(ColumnComparisonRequest):
    network_id: str


def _store(ids: Ids, compared: Compared) -> NewObject:
    a, b, *others = map(new_network, compared.networks)
    comparison = COMPARISON.new(fields_of(compared.view) | dict(ids))
    return replace(comparison, parts={"network_a": a, "network_b": b, "other_networks": others})


COLUMN_COMPARISON_JOB = JobKind(COMPARE_BY_COLUMN, ColumnComparisonParameters, COMPARISON, _store)
