"""From a table to a classifier."""

from scipy import sparse

from spinet.core.operation import Context, Operation
from spinet.core.parallel import Threads
from spinet.data.features.embedding import Embedding
from spinet.data.features.preparation import Preparation
from spinet.data.table import Table
from spinet.multilabel.examples import Examples
from spinet.multilabel.fitted import FittedClassifier, TrainedClassifier
from spinet.multilabel.gkl.ensemble import Ensemble
from spinet.multilabel.quality import quality_of, short_of_precision
from spinet.multilabel.request import ClassifierRequest
from spinet.multilabel.review import Review
from spinet.multilabel.settings import MethodSettings
from spinet.multilabel.training import check_training, train_and_judge
from spinet.multilabel.training_set import TrainingSet
from spinet.multilabel.view import ClassifierView, Member
from spinet.multilabel.views import candidate_views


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
    encoder = {"embedding_model": own.model} if (own := preparation.embedding) else {}
    if isinstance(ensemble := fit.model.scorer, Ensemble):
        pairs = zip(ensemble.vote_sum.labelsets, ensemble.vote_sum.coefficients, strict=True)
        members = [Member(labels=[names[j] for j in js], coefficient=beta) for js, beta in pairs]
    scaling = ensemble.view if isinstance(ensemble, Ensemble) else candidate_views(features)[0]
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


def _check(request: ClassifierRequest, context: Context, dataset: Table) -> None:
    data, settings = (
        TrainingSet.of(dataset, request, context.limits),
        request.settings(request.seed),
    )
    check_training(data.for_method(settings).labels, settings)


def _run(request: ClassifierRequest, context: Context, dataset: Table) -> FittedClassifier:
    data = TrainingSet.of(dataset, request, context.limits)
    return fit_classifier(data, request.settings(request.seed), context.threads)


TRAIN: Operation[ClassifierRequest, FittedClassifier] = Operation(
    name="classifier",
    collection="classifiers",
    request=ClassifierRequest,
    inputs={"dataset": "dataset"},
    check=_check,
    run=_run,
)
