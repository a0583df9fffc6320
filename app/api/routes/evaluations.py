from app.api.collections import add_collection_routes, add_result_routes
from app.api.files import add_figure_routes
from app.api.polling import SUBMISSION, Job, JobAnswers
from app.api.routing import new_router
from app.jobs.evaluations import EVALUATION, EVALUATION_JOB, EvaluationRequest
from app.service.publishing import Publishing
from spinet.classifiers.presentation import EVALUATION_PRESENTATION

router = new_router(EVALUATION.collection)


@router.post("", **SUBMISSION)
async def evaluate(answers: JobAnswers, body: EvaluationRequest) -> Job:
    """Compare methods on the same folds, or score stored classifiers on a dataset."""
    return await answers.submit(EVALUATION_JOB, body)


add_collection_routes(router, EVALUATION)
add_result_routes(router, EVALUATION, EVALUATION_PRESENTATION)
add_figure_routes(router, "/{id}", "evaluation", Publishing.evaluation_figure)
