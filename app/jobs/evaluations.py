"""A stored evaluation, and its job."""

from dataclasses import replace
from typing import Self

from pydantic import Field, model_validator

from app.jobs.classifiers import new_classifier
from app.jobs.kind import Ids, JobKind
from app.jobs.objects import NewObject, ObjectType, Stored, example_of, fields_of, stored_example
from spinet.classifiers.evaluation import operation
from spinet.classifiers.evaluation.schema import Evaluated, EvaluationOverview, EvaluationView
from spinet.core.schema import example


class EvaluationRequest(operation.EvaluationRequest):
    model_config = example(dataset_id="3f2a9c1e7b5d4068", **example_of(operation.EvaluationRequest))

    dataset_id: str
    classifier_id: str | None = Field(None, description="Scores it, in place of `methods`.")
    classifier_ids: list[str] | None = Field(
        None, min_length=1, max_length=10, description="Compares them on the same rows and labels."
    )

    @model_validator(mode="after")
    def _trains_or_scores(self) -> Self:
        if self.classifier_id is not None and self.classifier_ids:
            raise ValueError("give classifier_id or classifier_ids, not both")
        if self.classifier_id is not None or self.classifier_ids:
            self.check_for_scoring()
        return self


class EvaluationSummary(EvaluationOverview, Stored):
    dataset_id: str
    classifier_id: str | None = Field(
        None, description="The classifier that was scored, or that `train_best` stored."
    )
    classifier_ids: list[str] | None = Field(None, description="Those that were compared.")


class Evaluation(EvaluationView, EvaluationSummary):
    model_config = stored_example(
        id="b39d5e7102fa6c84",
        notices=[],
        dataset_id="3f2a9c1e7b5d4068",
        classifier_id=None,
        n_rows=400,
        n_rows_unranked=12,
        folds=3,
        repeats=1,
        seed=1,
        labels=["rock"],
        best=0,
        results=[
            {
                "method": "gkl",
                "preset": "auto",
                "settings": {"k": 1},
                "fold_settings": [{"k": 1}] * 3,
                "metrics": {"hamming_loss": {"mean": 0.08, "sd": 0.01}},
                "ranks": {"hamming_loss": 1},
                "mean_rank": 1,
                "per_label": [{"label": "rock", "precision": 0.9, "recall": 0.8, "support": 150}],
            }
        ],
    )


def _store(ids: Ids, evaluated: Evaluated) -> NewObject:
    evaluation = EVALUATION.new(fields_of(evaluated.view) | dict(ids))
    if evaluated.winner is None:
        return evaluation
    return replace(evaluation, companions={"classifier_id": new_classifier(evaluated.winner)})


EVALUATION = ObjectType("evaluation", "evaluations", Evaluation, EvaluationSummary)
EVALUATION_JOB = JobKind(operation.EVALUATE, EvaluationRequest, EVALUATION, _store)
