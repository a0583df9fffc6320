"""The job that compares methods by cross-validation, or scores a stored classifier."""

from typing import Any, Self

from pydantic import Field, model_validator

from app.kinds.base import Context, JobKind, Need, NewObject, SplitWork, example
from app.kinds.classifier_object import CLASSIFIER
from app.kinds.cross_validation import CrossValidation, blaming_method
from app.kinds.dataset import DATASET
from app.kinds.evaluation_object import EVALUATION
from app.kinds.scoring import Scoring
from app.kinds.training_set import MethodFields, TrainingFields, TrainingSet
from spinet.core.checks import seed_or_new
from spinet.multilabel.settings import METHODS

_FOR_TRAINING = ("methods", "features", "exclude", "folds", "repeats", "train_best")


class EvaluationRequest(TrainingFields):
    model_config = example(
        dataset_id="3f2a9c1e7b5d4068",
        labels=["tags"],
        methods=[{"method": "gkl"}, {"method": "rakel", "preset": "paper"}, {"method": "mlknn"}],
    )

    methods: list[MethodFields] | None = Field(None, min_length=1, description="By default, all.")
    folds: int = Field(3, ge=2)
    repeats: int = Field(1, ge=1)
    train_best: bool = Field(False, description="Also store the winner, trained on every row.")
    classifier_id: str | None = Field(None, description="Scores it, in place of `methods`.")

    @model_validator(mode="after")
    def _trains_or_scores(self) -> Self:
        changed = self.model_dump(exclude_defaults=True)
        if self.classifier_id is not None and (idle := [f for f in _FOR_TRAINING if f in changed]):
            raise ValueError(f"classifier_id scores a stored classifier, so leave out {idle[0]}")
        return self


def _needs(request: EvaluationRequest) -> list[Need]:
    needs = [Need("dataset_id", DATASET.name, request.dataset_id)]
    if request.classifier_id is not None:
        needs.append(Need("classifier_id", CLASSIFIER.name, request.classifier_id))
    return needs


def _scoring(request: EvaluationRequest, context: Context) -> Scoring:
    inputs = context.inputs
    return Scoring.of(inputs["classifier_id"], inputs["dataset_id"], request, context.limits)


def _cross_validation(request: EvaluationRequest, context: Context) -> CrossValidation:
    asked = request.methods or [MethodFields(method=method) for method in METHODS]
    context.limits.check_work(
        "max_evaluation_fits",
        len(asked) * request.folds * request.repeats,
        "Methods times folds times repeats come to {} fits",
        "Ask for fewer",
    )
    seed, methods = seed_or_new(request.seed), []
    for at, fields in enumerate(asked):
        with blaming_method(at, fields.method):
            methods.append(fields.settings(seed))
    data = TrainingSet.of(context.inputs["dataset_id"], request, context.limits)
    return CrossValidation(data, methods, request.folds, request.repeats, seed, request.train_best)


def _check(request: EvaluationRequest, context: Context) -> EvaluationRequest:
    if request.classifier_id is not None:
        _scoring(request, context)
        return request
    request = request.with_seed()
    _cross_validation(request, context).check()
    return request


def _run(request: EvaluationRequest, context: Context) -> NewObject | SplitWork[Any]:
    if request.classifier_id is not None:
        return _scoring(request, context).product(request.dataset_id, request.classifier_id)
    return _cross_validation(request, context).spread()


EVALUATION_JOB = JobKind(
    result=EVALUATION, parameters=EvaluationRequest, needs=_needs, check=_check, run=_run
)
