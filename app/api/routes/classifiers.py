from typing import Any

from fastapi import Request

from app.api.collections import add_collection_routes
from app.api.csv_answers import JSON_OR_CSV, csv_response, naming_notices, wants_csv
from app.api.polling import SUBMISSION, Job, JobAnswers
from app.api.routing import TheWorkspace, new_router
from app.jobs.classifiers import CLASSIFIER, CLASSIFIER_JOB, ClassifierRequest, PredictionRequest
from spinet.core.csv_text import csv_pieces
from spinet.multilabel.prediction import Predictions

router = new_router(CLASSIFIER.collection)


@router.post("", **SUBMISSION)
async def train_classifier(answers: JobAnswers, body: ClassifierRequest) -> Job:
    """Train a multi-label classifier. What is left out is chosen on the training rows."""
    return await answers.submit(CLASSIFIER_JOB, body)


add_collection_routes(router, CLASSIFIER)


@router.post("/{id}/predict", response_model=Predictions, responses=JSON_OR_CSV)
def predict_labels(
    workspace: TheWorkspace, id: str, body: PredictionRequest, request: Request
) -> Any:
    """Predict from raw rows, or from a dataset.

    `Accept: text/csv` streams any number of rows, with the notices' codes in `Spinet-Notices`.
    """
    if not wants_csv(request):
        return workspace.answers.predict(id, body)
    predictor = workspace.answers.predictor(id, body)
    return csv_response(
        csv_pieces(predictor.header(), predictor.rows()), naming_notices(predictor.notices)
    )
