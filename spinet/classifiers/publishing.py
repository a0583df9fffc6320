"""A classifier as it may be handed on, with no row, line or rare word of its training set."""

from spinet.classifiers.fitted import FittedClassifier
from spinet.core.errors import InvalidInputError
from spinet.core.notices import keeping_only
from spinet.maths.multilabel.settings import ENSEMBLES

# These speak only of columns, labels and counts. Any other notice can quote the file.
_PUBLISHED = frozenset({
    "columns-left-out", "missing-codes", "tags", "recoded", "rows-dropped", "many-unlabelled",
    "unlabelled-dropped", "clustered", "copies", "judged-on-newest", "imputed", "one-hot", "tf-idf",
    "members-capped", "large-data", "preset-unused", "constant-labels", "precision-not-reached",
    "imported", "previews-dropped",
})  # fmt: skip


def without_rows(classifier: FittedClassifier) -> FittedClassifier:
    """It predicts exactly as the original does."""
    if classifier.trained.needs_rows:
        raise needs_its_rows()
    notices = keeping_only(_PUBLISHED, classifier.view.notices)
    view = classifier.view.model_copy(update={"notices": notices})
    return FittedClassifier(view, classifier.trained.without_rows())


def needs_its_rows() -> InvalidInputError:
    return InvalidInputError(
        "This classifier predicts from its training rows, so its file would give them away. Train "
        "one with the default method and preset, or set `with_rows` if the file stays with you.",
        "/with_rows",
    ).as_case("needs-rows")


def predicts_from_rows(method: str, preset: str) -> bool:
    """Tell before a training whether its classifier will need its rows."""
    return method in ("mlknn", "iblr") or (method in ENSEMBLES and preset == "paper")
