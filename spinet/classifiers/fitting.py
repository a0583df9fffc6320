"""From a table to a classifier."""

from scipy import sparse

from spinet.classifiers.fitted import FittedClassifier, TrainedClassifier
from spinet.classifiers.quality import quality_of, short_of_precision
from spinet.classifiers.request import ClassifierRequest
from spinet.classifiers.review import Review
from spinet.classifiers.schema import ClassifierView, Member
from spinet.compute.threads import Threads
from spinet.core.limits import Limits
from spinet.core.operation import Context, Operation
from spinet.data.features.embedding import Embedding
from spinet.data.features.preparation import Preparation
from spinet.data.table import Table
from spinet.maths.multilabel.examples import Examples
from spinet.maths.multilabel.gkl.ensemble import Ensemble
from spinet.maths.multilabel.scaling import candidate_scalings
from spinet.maths.multilabel.settings import MethodSettings
from spinet.maths.multilabel.training import check_training, train_and_judge
from spinet.plan.schema import PlanView
from spinet.plan.training import TrainingPlan, TrainingSet, plan_training


def prepare(data: TrainingSet, settings: MethodSettings) -> tuple[Preparation, sparse.csr_array]:
    embedding = Embedding.of_settings() if settings.embeddings else None
    preparation = Preparation.fit(data.features.columns, embedding)
    return preparation, preparation.encode(data.features.columns)


def fit_classifier(
    data: TrainingSet, settings: MethodSettings, threads: Threads
) -> FittedClassifier:
    data = data.for_method(settings)
    (preparation, features), names, members = prepare(data, settings), data.label_names, []
    fit, verdicts = train_and_judge(features, data.labels, names, settings, threads)
    lines = data.features.line_numbers
    quality = quality_of(fit.model, verdicts, data.labels, names) if verdicts else None
    encoder = {"embedding_model": embedding.model} if (embedding := preparation.embedding) else {}
    if isinstance(ensemble := fit.model.scorer, Ensemble):
        pairs = zip(ensemble.vote_sum.labelsets, ensemble.vote_sum.coefficients, strict=True)
        members = [Member(labels=[names[j] for j in js], coefficient=beta) for js, beta in pairs]
    scaling = (
        ensemble.scaling if isinstance(ensemble, Ensemble) else candidate_scalings(features)[0]
    )
    encoded = preparation.notices(data.features.columns, training=True)
    view = ClassifierView(
        method=settings.method,
        n_rows=len(data.labels),
        labels=names,
        label_columns=data.label_source.columns,
        tag_separator=data.label_source.separator,
        recode=data.label_source.recode,
        features=preparation.names,
        settings=fit.settings | encoder,
        quality=quality,
        members=members,
        notices=data.notices
        + encoded
        + fit.notices
        + short_of_precision(quality, settings.min_precision),
    )
    trained = TrainedClassifier(
        names,
        data.label_source,
        preparation,
        fit.model,
        data.dataset_id,
        fit.settings,
        data.fingerprint,
        data.declared_missing,
        Review.of(fit.model, verdicts, data.labels, lines) if verdicts else None,
        Examples.of(scaling, features, data.labels, lines),
    )
    return FittedClassifier(view, trained)


def _checked_plan(request: ClassifierRequest, table: Table, limits: Limits) -> TrainingPlan:
    plan, settings = plan_training(table, request, limits), request.settings(request.seed)
    check_training(plan.data.for_method(settings).labels, settings)
    return plan


def _check(request: ClassifierRequest, context: Context, dataset: Table) -> None:
    _checked_plan(request, dataset, context.limits)


def _describe_plan(request: ClassifierRequest, context: Context, dataset: Table) -> PlanView:
    return _checked_plan(request, dataset, context.limits).describe(request.settings(request.seed))


def _run(request: ClassifierRequest, context: Context, dataset: Table) -> FittedClassifier:
    data = plan_training(dataset, request, context.limits).data
    return fit_classifier(data, request.settings(request.seed), context.threads)


TRAIN: Operation[ClassifierRequest, FittedClassifier] = Operation(
    name="classifier",
    collection="classifiers",
    request=ClassifierRequest,
    inputs={"dataset": "dataset"},
    check=_check,
    run=_run,
)


PLAN_CLASSIFIER: Operation[ClassifierRequest, PlanView] = Operation(
    name="classifier_plan",
    path="classifiers/plan",
    request=ClassifierRequest,
    inputs={"dataset": "dataset"},
    run=_describe_plan,
)
