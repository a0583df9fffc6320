"""The Open Inference Protocol (KServe v2) over REST. A model is a classifier, by id or alias."""

from fastapi import Request
from pydantic import BaseModel

from app import __version__
from app.api import tensors
from app.api.problems import declared
from app.api.routing import TheWorkspace, new_router
from app.jobs.classifiers import CLASSIFIER
from spinet.core.schema import example

router = new_router("open inference", prefix="/v2")


class ServerMetadata(BaseModel):
    model_config = example(name="spinet", version=__version__, extensions=[])

    name: str = "spinet"
    version: str = __version__
    extensions: list[str] = []


class Live(BaseModel):
    model_config = example(live=True)

    live: bool = True


class Ready(BaseModel):
    model_config = example(name="spinet", ready=True)

    name: str
    ready: bool = True


@router.get("")
async def describe_server() -> ServerMetadata:
    return ServerMetadata()


@router.get("/health/live")
async def server_is_live() -> Live:
    return Live()


@router.get("/health/ready")
def server_is_ready(request: Request) -> Ready:
    request.app.state.service.check_ready()
    return Ready(name="spinet")


@router.get("/models/{id}")
def describe_model(workspace: TheWorkspace, id: str) -> tensors.ModelMetadata:
    return tensors.metadata(id, workspace.catalogue.load(CLASSIFIER, id).trained)


@router.get("/models/{id}/ready")
def model_is_ready(workspace: TheWorkspace, id: str) -> Ready:
    workspace.catalogue.load(CLASSIFIER, id)
    return Ready(name=id)


@router.post(
    "/models/{id}/infer", response_model_exclude_none=True, responses=declared(409, 413, 415)
)
def infer(
    workspace: TheWorkspace, id: str, body: tensors.InferenceRequest
) -> tensors.InferenceResponse:
    answer = workspace.answers.predict(id, tensors.as_prediction_request(body))
    return tensors.as_response(id, body, answer)
