"""The job that trains a classifier."""

from dataclasses import dataclass

from pydantic import Field

from app.kinds.base import Context, JobKind, Need, Product, Request, Seed, example
from app.kinds.classifier_object import ARCHIVE, CLASSIFIER, Member, TrainedClassifier
from app.kinds.dataset import DATASET
from app.multilabel.gkl import train
from app.multilabel.plan import GklSettings, Method, Plan, Preset, make_plan
from app.notices import Notice
from app.prepare.features import Preparation, select_features
from app.prepare.labels import Labels, select_labels
from app.table import Column


class ClassifierRequest(Request):
    model_config = example(dataset_id="3f2a9c1e7b5d4068", labels=["tags"])

    dataset_id: str
    labels: list[str] | None = Field(
        None,
        min_length=1,
        description="Binary columns, or one of tags. By default, the file's own.",
    )
    tag_separator: str | None = Field(None, min_length=1)
    features: list[str] | None = None
    exclude: list[str] | None = None
    seed: Seed = None
    method: Method = "gkl"
    preset: Preset = "auto"
    k: int | None = Field(None, ge=1, description="The size of a labelset.")
    n_models: int | None = Field(None, ge=1, description="The number of members.")
    ridge: float | None = Field(None, ge=0, le=1e12, description="The paper's B.")
    hypergraph: float | None = Field(None, ge=0, le=1e12, description="The paper's C.")


@dataclass(frozen=True)
class _TrainingSet:
    features: list[Column]
    labels: Labels
    plan: Plan
    notices: list[Notice]


def _training_set(request: ClassifierRequest, context: Context) -> _TrainingSet:
    table, limits = context.inputs["dataset_id"], context.limits
    limits.check_work("max_training_rows", table.n_rows, "There are {} rows", "Train on a sample")
    labels = select_labels(table, request.labels, request.tag_separator, limits)
    rows = table if labels.known.all() else table.take(labels.known)
    features, notices = select_features(
        rows, request.features, request.exclude or [], labels.columns
    )
    settings = GklSettings(**request.model_dump(include=set(GklSettings.__annotations__)))
    plan = make_plan(labels.present, labels.names, settings)
    return _TrainingSet(
        features, labels, plan, table.notices + labels.notices + notices + plan.notices
    )


def _check(request: ClassifierRequest, context: Context) -> ClassifierRequest:
    return request.model_copy(update={"seed": _training_set(request, context).plan.settings.seed})


def _run(request: ClassifierRequest, context: Context) -> Product:
    data = _training_set(request, context)
    names, preparation = data.labels.names, Preparation.fit(data.features)
    fit = train(preparation.encode(data.features), data.labels.present, data.plan, context.progress)
    members = zip(data.plan.labelsets, fit.ensemble.coefficients, strict=True)
    fields = {
        "method": request.method,
        "dataset_id": request.dataset_id,
        "n_rows": len(data.labels.present),
        "labels": names,
        "features": preparation.names,
        "settings": fit.settings,
        "members": [Member(labels=[names[j] for j in js], coefficient=c) for js, c in members],
        "notices": data.notices + preparation.notices(data.features, training=True),
    }
    return CLASSIFIER.product(
        fields, ARCHIVE.dump(TrainedClassifier(names, preparation, fit.ensemble))
    )


CLASSIFIER_JOB = JobKind(
    result=CLASSIFIER,
    parameters=ClassifierRequest,
    needs=lambda request: [Need("dataset_id", DATASET.name, request.dataset_id)],
    check=_check,
    run=_run,
)
