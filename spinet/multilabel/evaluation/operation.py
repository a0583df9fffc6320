"""The request for an evaluation, and which of the two kinds it gets."""

from pydantic import Field

from spinet.core.checks import seed_or_new
from spinet.core.errors import InvalidInputError
from spinet.core.limits import Limits
from spinet.core.operation import Context, Operation
from spinet.core.schema import example
from spinet.core.tasks import SplitWork
from spinet.data.table import Table
from spinet.multilabel.evaluation.cross_validation import CrossValidation, blaming_method
from spinet.multilabel.evaluation.scoring import Scoring
from spinet.multilabel.evaluation.view import Evaluated
from spinet.multilabel.fitted import FittedClassifier
from spinet.multilabel.request import MethodFields, TrainingFields
from spinet.multilabel.settings import METHODS
from spinet.multilabel.training_set import TrainingSet

_FOR_TRAINING = ("methods", "features", "exclude", "folds", "repeats", "train_best")


class EvaluationRequest(TrainingFields):
    model_config = example(
        labels=["tags"],
        methods=[{"method": "gkl"}, {"method": "rakel", "preset": "paper"}, {"method": "mlknn"}],
    )

    methods: list[MethodFields] | None = Field(None, min_length=1, description="By default, all.")
    folds: int = Field(3, ge=2, description="Stratified, and the same for every method.")
    repeats: int = Field(1, ge=1, description="How often the rows are dealt into folds.")
    train_best: bool = Field(False, description="Also train the winner, on every row.")

    def check_for_scoring(self) -> None:
        changed = self.model_dump(exclude_defaults=True)
        if idle := [name for name in _FOR_TRAINING if name in changed]:
            raise InvalidInputError(f"A trained classifier is only scored, so leave out {idle[0]}")


def _check(
    request: EvaluationRequest,
    context: Context,
    dataset: Table,
    classifier: FittedClassifier | None = None,
) -> None:
    if classifier is None:
        _cross_validation(request, dataset, context.limits).check()
    else:
        request.check_for_scoring()
        Scoring.of(classifier.trained, dataset, request, context.limits)


def _run(
    request: EvaluationRequest,
    context: Context,
    dataset: Table,
    classifier: FittedClassifier | None = None,
) -> Evaluated | SplitWork[Evaluated]:
    if classifier is None:
        return _cross_validation(request, dataset, context.limits).split()
    return Scoring.of(classifier.trained, dataset, request, context.limits).evaluate()


def _cross_validation(request: EvaluationRequest, table: Table, limits: Limits) -> CrossValidation:
    asked = request.methods or [MethodFields(method=method) for method in METHODS]
    limits.check_work(
        "max_evaluation_fits",
        len(asked) * request.folds * request.repeats,
        "Methods times folds times repeats come to {} fits",
        "Ask for fewer",
    )
    seed, methods = seed_or_new(request.seed), []
    for at, fields in enumerate(asked):
        with blaming_method(at, fields.method):
            methods.append(fields.settings(seed))
    data = TrainingSet.of(table, request, limits)
    return CrossValidation(data, methods, request.folds, request.repeats, seed, request.train_best)


EVALUATE: Operation[EvaluationRequest, Evaluated] = Operation(
    name="evaluation",
    collection="evaluations",
    request=EvaluationRequest,
    inputs={"dataset": "dataset", "classifier": "classifier"},
    check=_check,
    run=_run,
)
