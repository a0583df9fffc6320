from typing import Any

from app.api.collections import add_collection_routes
from app.api.csv_answers import JSON_OR_CSV, WantsCsv, csv_response
from app.api.polling import SUBMISSION, Job, JobAnswers
from app.api.routing import TheWorkspace, new_router
from app.kinds.classifier import CLASSIFIER_JOB, ClassifierRequest
from app.kinds.classifier_object import CLASSIFIER
from app.kinds.classifier_queries import PredictionRequest, Predictions

router = new_router(CLASSIFIER.collection)


@router.post("", **SUBMISSION)
async def train_classifier(answers: JobAnswers, body: ClassifierRequest) -> Job:
    """Train a multi-label classifier. What is left out is chosen on the training rows."""
    return await answers.submit(CLASSIFIER_JOB, body)


add_collection_routes(router, CLASSIFIER)


@router.post("/{id}/predict", response_model=Predictions, responses=JSON_OR_CSV)
def predict_labels(
    workspace: TheWorkspace, id: str, body: PredictionRequest, as_csv: WantsCsv
) -> Any:
    """Predict from raw rows, or from a dataset.

    `Accept: text/csv` streams any number of rows, with the notices' codes in `Spinet-Notices`.
    """
    predictor = workspace.predictor(id, body)
    if not as_csv:
        return predictor.whole(workspace.limits)
    codes = ", ".join(dict.fromkeys(notice.code for notice in predictor.notices))
    return csv_response(predictor.header(), predictor.rows(), {"Spinet-Notices": codes})
