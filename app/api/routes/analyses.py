"""The jobs that analyse networks, and the collections of their results."""

from typing import Any

from fastapi import APIRouter, Response

from app.api.collections import add_collection_routes
from app.api.files import IMAGE_FORMATS, file_response, file_route
from app.api.polling import SUBMISSION, Job, JobAnswers
from app.api.routing import TheWorkspace, new_router
from app.kinds.analyses import (
    bootstrap,
    comparison,
    interventions,
    recovery,
    sample_size,
    stability,
)
from app.kinds.analyses.comparison_object import COMPARISON
from app.kinds.base import JobKind, ObjectType, Request
from app.kinds.network_object import NETWORK
from app.publish.canvas import ImageFormat
from app.service.publishing import CHARTS

_of_network = new_router(NETWORK.collection)
_results = {kind: new_router(kind.collection) for kind in (*CHARTS, recovery.RECOVERY_STUDY)}
routers = [_of_network, *_results.values()]


async def _submit(answers: JobAnswers, kind: JobKind[Any], network_id: str, body: Request) -> Job:
    return await answers.submit(kind, kind.parameters(network_id=network_id, **dict(body)))


@_of_network.post("/{id}/bootstrap", **SUBMISSION)
async def run_bootstrap(answers: JobAnswers, id: str, body: bootstrap.BootstrapRequest) -> Job:
    """Intervals for edges and centralities, and tests of their differences."""
    return await _submit(answers, bootstrap.BOOTSTRAP_JOB, id, body)


@_of_network.post("/{id}/stability", **SUBMISSION)
async def study_stability(answers: JobAnswers, id: str, body: stability.StabilityRequest) -> Job:
    """How well centralities survive the dropping of rows, with the CS coefficients."""
    return await _submit(answers, stability.STABILITY_JOB, id, body)


@_of_network.post("/{id}/interventions", **SUBMISSION)
async def intervene(answers: JobAnswers, id: str, body: interventions.InterventionRequest) -> Job:
    """The expected sum score after a shift of each threshold in turn."""
    return await _submit(answers, interventions.INTERVENTION_JOB, id, body)


@_of_network.post("/{id}/sample-size", **SUBMISSION)
async def study_sizes(answers: JobAnswers, id: str, body: sample_size.SampleSizeRequest) -> Job:
    """How well this network is recovered from samples of each size."""
    return await _submit(answers, sample_size.SAMPLE_SIZE_JOB, id, body)


@_results[COMPARISON].post("", **SUBMISSION)
async def compare_networks(answers: JobAnswers, body: comparison.ComparisonRequest) -> Job:
    """The network comparison test, for independent or paired groups."""
    return await answers.submit(comparison.COMPARISON_JOB, body)


@_results[recovery.RECOVERY_STUDY].post("", **SUBMISSION)
async def study_recovery(answers: JobAnswers, body: recovery.RecoveryRequest) -> Job:
    """How well an estimator recovers random networks, as in the eLasso paper."""
    return await answers.submit(recovery.RECOVERY_JOB, body)


def _add_chart_route(router: APIRouter, kind: ObjectType[Any], form: ImageFormat) -> None:
    @router.get(f"/{{id}}/plot.{form}", name=f"plot_{kind.name}_{form}", **file_route(form))
    def plot(workspace: TheWorkspace, id: str) -> Response:
        return file_response(form, workspace.publishing.chart(kind, id, form), kind.name)


for _kind, _router in _results.items():
    add_collection_routes(_router, _kind)
    for _form in IMAGE_FORMATS if _kind in CHARTS else ():
        _add_chart_route(_router, _kind, _form)
