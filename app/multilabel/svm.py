"""The `paper` preset's members: scikit-learn's SVC on one shared linear Gram matrix."""

import warnings
from itertools import combinations

import numpy as np
from scipy import sparse
from sklearn.svm import SVC

from app.arrays import Flags, Floats, Integers
from app.multilabel.kernel import Kernel
from app.multilabel.labelsets import Powerset, stack_signs
from app.multilabel.members import Members, Trained
from app.multilabel.views import candidate_views
from app.parallel import Progress

COSTS = (0.5, 2.0, 8.0, 32.0)  # for a kernel whose mean squared distance is 1
_SEARCH_ROWS = 1500
_SEARCH_MEMBERS = 20
_FOLDS = 3


def train_svm_members(
    features: sparse.csr_array,
    labels: Flags,
    tasks: list[Powerset],
    rng: np.random.Generator,
    progress: Progress,
) -> Trained:
    """Pick the cost, train every member, and give their votes on the training rows."""
    kernel = Kernel.fit(candidate_views(features)[0], features, 1.0, linear=True)
    gram = kernel.gram()
    rows = rng.permutation(len(labels))[:_SEARCH_ROWS]
    tried = [tasks[m] for m in rng.permutation(len(tasks))[:_SEARCH_MEMBERS]]
    total = len(COSTS) + len(tasks) + 1
    errors = []
    for done, cost in enumerate(COSTS, start=1):
        errors.append(_cross_validated_errors(gram, rows, tried, cost))
        progress(done, total)
    cost = COSTS[int(np.argmin(errors))]

    duels = []
    for done, task in enumerate(tasks, start=len(COSTS) + 1):
        duels.append(fit_duels(gram, task.classes, cost))
        progress(done, total)
    dual = sparse.hstack([weights for weights, _ in duels], format="csr")
    intercepts = np.concatenate([intercepts for _, intercepts in duels])
    members = Members(True, dual, intercepts, *stack_signs(tasks))
    return Trained(kernel, members, members.vote(gram), {"svm_cost": cost})


def fit_duels(gram: Floats, classes: Integers, cost: float) -> tuple[sparse.csr_array, Floats]:
    """An SVC as plain arrays: an output per pair of classes, positive when the first one wins."""
    n_classes = int(classes.max()) + 1
    if n_classes == 1:
        return sparse.csr_array((len(classes), 0)), np.zeros(0)
    machine = _fit(gram, classes, cost)
    supports = np.split(np.arange(len(machine.support_)), np.cumsum(machine.n_support_)[:-1])
    rows, columns, values = [], [], []
    for duel, (first, second) in enumerate(combinations(range(n_classes), 2)):
        # libsvm's layout: a support vector has one weight against each class but its own.
        for own, against in ((first, second - 1), (second, first)):
            rows.append(machine.support_[supports[own]])
            columns.append(np.full(len(supports[own]), duel))
            values.append(machine.dual_coef_[against, supports[own]])
    dual = sparse.csr_array(
        (np.concatenate(values), (np.concatenate(rows), np.concatenate(columns))),
        shape=(len(classes), len(machine.intercept_)),
    )
    dual.eliminate_zeros()
    sign = -1 if n_classes == 2 else 1  # scikit-learn flips the two-class case
    return sign * dual, sign * machine.intercept_


def _cross_validated_errors(
    gram: Floats, rows: Integers, tasks: list[Powerset], cost: float
) -> int:
    errors = np.intp(0)
    for held_out in np.array_split(rows, min(_FOLDS, len(rows))):
        kept = np.setdiff1d(rows, held_out)
        within, across = gram[np.ix_(kept, kept)], gram[np.ix_(held_out, kept)]
        for task in tasks:
            if np.ptp(task.classes[kept]):
                predicted = _fit(within, task.classes[kept], cost).predict(across)
                errors += np.count_nonzero(
                    task.signs[predicted] != task.signs[task.classes[held_out]]
                )
    return int(errors)


def _fit(gram: Floats, classes: Integers, cost: float) -> SVC:
    with warnings.catch_warnings():
        # Many rare classes are normal for a label powerset.
        warnings.filterwarnings("ignore", "The number of unique classes")
        return SVC(kernel="precomputed", C=cost).fit(gram, classes)
