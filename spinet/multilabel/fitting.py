"""From a table to a classifier."""

from spinet.core.operation import Context, Operation
from spinet.core.parallel import Threads
from spinet.data.features.preparation import Preparation
from spinet.data.table import Table
from spinet.multilabel.fitted import FittedClassifier, TrainedClassifier
from spinet.multilabel.gkl.ensemble import Ensemble
from spinet.multilabel.model import Fit
from spinet.multilabel.request import ClassifierRequest
from spinet.multilabel.settings import MethodSettings
from spinet.multilabel.training import check_training, train
from spinet.multilabel.training_set import TrainingSet
from spinet.multilabel.view import ClassifierView, Member


def prepare_and_train(
    data: TrainingSet, settings: MethodSettings, threads: Threads
) -> tuple[Preparation, Fit]:
    preparation = Preparation.fit(data.features.columns)
    features = preparation.encode(data.features.columns)
    return preparation, train(features, data.labels, data.label_names, settings, threads)


def fit_classifier(
    data: TrainingSet, settings: MethodSettings, threads: Threads
) -> FittedClassifier:
    preparation, fit = prepare_and_train(data, settings, threads)
    names, members = data.label_names, []
    if isinstance(ensemble := fit.model.scorer, Ensemble):
        pairs = zip(ensemble.vote_sum.labelsets, ensemble.vote_sum.coefficients, strict=True)
        members = [Member(labels=[names[j] for j in js], coefficient=beta) for js, beta in pairs]
    encoded = preparation.notices(data.features.columns, training=True)
    view = ClassifierView(
        method=settings.method,
        n_rows=len(data.labels),
        labels=names,
        label_columns=data.label_source.columns,
        tag_separator=data.label_source.separator,
        features=preparation.names,
        settings=fit.settings,
        members=members,
        notices=data.notices + encoded + fit.notices,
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
    )
    return FittedClassifier(view, trained)


def _check(request: ClassifierRequest, context: Context, dataset: Table) -> None:
    data = TrainingSet.of(dataset, request, context.limits)
    check_training(data.labels, request.settings(request.seed))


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
