"""The job that trains a classifier."""

from app.kinds.base import Context, JobKind, Need, NewObject, example
from app.kinds.classifier_object import ARCHIVE, CLASSIFIER, Member, TrainedClassifier
from app.kinds.dataset import DATASET
from app.kinds.training_set import MethodFields, TrainingFields, TrainingSet
from spinet.core.parallel import Threads
from spinet.data.prepare.features import Preparation
from spinet.multilabel.gkl.ensemble import Ensemble
from spinet.multilabel.model import Fit
from spinet.multilabel.settings import MethodSettings
from spinet.multilabel.training import check_training, train


class ClassifierRequest(MethodFields, TrainingFields):
    model_config = example(dataset_id="3f2a9c1e7b5d4068", labels=["tags"])


def prepare_and_train(
    data: TrainingSet, settings: MethodSettings, threads: Threads
) -> tuple[Preparation, Fit]:
    preparation = Preparation.fit(data.features.columns)
    features = preparation.encode(data.features.columns)
    return preparation, train(features, data.labels, data.label_names, settings, threads)


def classifier_product(data: TrainingSet, settings: MethodSettings, threads: Threads) -> NewObject:
    preparation, fit = prepare_and_train(data, settings, threads)
    names, members = data.label_names, []
    if isinstance(ensemble := fit.model.scorer, Ensemble):
        pairs = zip(ensemble.vote_sum.labelsets, ensemble.vote_sum.coefficients, strict=True)
        members = [Member(labels=[names[j] for j in js], coefficient=beta) for js, beta in pairs]
    encoded = preparation.notices(data.features.columns, training=True)
    fields = {
        "method": settings.method,
        "dataset_id": data.dataset_id,
        "n_rows": len(data.labels),
        "labels": names,
        "label_columns": data.label_source.columns,
        "tag_separator": data.label_source.separator,
        "features": preparation.names,
        "settings": fit.settings,
        "members": members,
        "notices": data.notices + encoded + fit.notices,
    }
    trained = TrainedClassifier(
        names, data.label_source, preparation, fit.model, data.dataset_id, fit.settings
    )
    return CLASSIFIER.product(fields, ARCHIVE.dump(trained))


def _check(request: ClassifierRequest, context: Context) -> ClassifierRequest:
    request = request.with_seed()
    data = TrainingSet.of(context.inputs["dataset_id"], request, context.limits)
    check_training(data.labels, request.settings(request.seed))
    return request


def _run(request: ClassifierRequest, context: Context) -> NewObject:
    data = TrainingSet.of(context.inputs["dataset_id"], request, context.limits)
    return classifier_product(data, request.settings(request.seed), context.threads)


CLASSIFIER_JOB = JobKind(
    result=CLASSIFIER,
    parameters=ClassifierRequest,
    needs=lambda request: [Need("dataset_id", DATASET.name, request.dataset_id)],
    check=_check,
    run=_run,
)
