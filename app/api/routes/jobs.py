from fastapi import Request, Response
from fastapi.responses import StreamingResponse

from app.api.polling import WAITING, Job, look_up, once_ended, snapshots
from app.api.problems import declared
from app.api.routing import Paging, TheWorkspace, new_router
from app.service.catalogue import Page

router = new_router("jobs")

_EVENTS = "text/event-stream"
_JOB_AS_TEXT = {
    "contentMediaType": "application/json",
    "contentSchema": {"$ref": "#/components/schemas/Job"},
}
_EVENT = {"type": "object", "properties": {"data": {"type": "string"} | _JOB_AS_TEXT}}


@router.get("")
def list_jobs(request: Request, workspace: TheWorkspace, paging: Paging) -> Page[Job]:
    page = workspace.jobs.page(paging.limit, paging.cursor)
    items = [Job.of(request, status) for status in page.items]
    return Page(items=items, next_cursor=page.next_cursor)


@router.get("/{id}", **WAITING)
async def get_job(request: Request, response: Response, id: str) -> Job:
    """The answer has `Retry-After` until the job ends."""
    return await once_ended(request, response, await look_up(request, id))


@router.get(
    "/{id}/events",
    response_class=Response,
    responses={200: {"content": {_EVENTS: {"schema": _EVENT}}}},
)
async def follow_job(request: Request, id: str) -> Response:
    """Server-sent events. Each holds the whole job, and the last one its end."""
    events = snapshots(request, await look_up(request, id))
    unbuffered = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
    return StreamingResponse(events, headers=unbuffered, media_type=_EVENTS)


@router.post("/{id}/cancel")
def cancel_job(request: Request, workspace: TheWorkspace, id: str) -> Job:
    """A job that has already ended stays as it is."""
    return Job.of(request, workspace.jobs.cancel(id))


@router.delete("/{id}", status_code=204, responses=declared(409))
def delete_job(workspace: TheWorkspace, id: str) -> None:
    """Forget a job that has ended. Its result stays."""
    workspace.jobs.delete(id)
