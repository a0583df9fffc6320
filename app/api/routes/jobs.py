from app.api.polling import Job, JobAnswers
from app.api.problems import declared
from app.api.routing import Paging, TheService, new_router
from app.service.catalogue import Page

router = new_router("jobs")


@router.get("")
def list_jobs(service: TheService, paging: Paging) -> Page[Job]:
    page = service.jobs.page(paging.limit, paging.cursor)
    return Page(items=[Job.of(status) for status in page.items], next_cursor=page.next_cursor)


@router.get("/{id}")
async def get_job(answers: JobAnswers, id: str) -> Job:
    """The answer has `Retry-After` until the job ends."""
    return await answers.get(id)


@router.post("/{id}/cancel")
def cancel_job(service: TheService, id: str) -> Job:
    """A job that has already ended stays as it is."""
    return Job.of(service.jobs.cancel(id))


@router.delete("/{id}", status_code=204, responses=declared(409))
def delete_job(service: TheService, id: str) -> None:
    """Forget a job that has ended. Its result stays."""
    service.jobs.delete(id)
