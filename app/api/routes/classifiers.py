from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool

from app.api.batches import batches_of
from app.api.collections import add_collection_routes
from app.api.csv_answers import JSON_OR_CSV, csv_response, wants_csv
from app.api.polling import SUBMISSION, Job, JobAnswers
from app.api.routing import as_json, new_router, workspace_of
from app.kinds.classifier import CLASSIFIER_JOB, ClassifierRequest
from app.kinds.classifier_object import CLASSIFIER
from app.kinds.classifier_queries import PredictionRequest, Predictions, QuickRow

router = new_router(CLASSIFIER.collection)


@router.post("", **SUBMISSION)
async def train_classifier(answers: JobAnswers, body: ClassifierRequest) -> Job:
    """Train a multi-label classifier. What is left out is chosen on the training rows."""
    return await answers.submit(CLASSIFIER_JOB, body)


add_collection_routes(router, CLASSIFIER)


@router.post("/{id}/predict", response_model=Predictions, responses=JSON_OR_CSV)
async def predict_labels(request: Request, id: str, body: PredictionRequest) -> Response:
    """Predict from raw rows, or from a dataset.

    `Accept: text/csv` streams any number of rows, with the notices' codes in `Spinet-Notices`.
    """
    workspace = workspace_of(request)
    if wants_csv(request):
        predictor = await run_in_threadpool(workspace.predictor, id, body)
        codes = ", ".join(dict.fromkeys(notice.code for notice in predictor.notices))
        return csv_response(predictor.header(), predictor.rows(), {"Spinet-Notices": codes})
    classifier = workspace.catalogue.at_hand(CLASSIFIER, id)
    if classifier and (row := QuickRow.of(classifier, body, workspace.limits)):
        return as_json(await batches_of(request).predictions.ask(row))
    return await run_in_threadpool(
        lambda: as_json(workspace.predictor(id, body).whole(workspace.limits))
    )
