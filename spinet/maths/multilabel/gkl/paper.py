"""The `paper` preset's members: scikit-learn's SVC on one shared linear Gram matrix."""

import warnings

import numpy as np
from scipy import sparse

from spinet.compute.threads import Threads
from spinet.core.arrays import Flags, Floats, Integers
from spinet.maths.multilabel.folds import stratify
from spinet.maths.multilabel.gkl.candidates import Candidates
from spinet.maths.multilabel.gkl.ensemble import VoteSum
from spinet.maths.multilabel.gkl.kernel import Kernel
from spinet.maths.multilabel.gkl.labelsets import powersets, stack_signs
from spinet.maths.multilabel.gkl.learner import Split, Trained, Votes
from spinet.maths.multilabel.gkl.members import Members, VoteRule
from spinet.maths.multilabel.metrics import search_cost
from spinet.maths.multilabel.scaling import candidate_scalings
from spinet.maths.multilabel.tuning import descend

COSTS = (0.125, 0.5, 2.0, 8.0, 32.0, 128.0)  # for a kernel whose mean squared distance is 1
_SEARCH_ROWS = 1500
_SUPPORTS_PER_DUEL = 40  # about the rows that get a weight in the duel of two rare classes
_FOLDS = 3


class SvmLearner:
    def __init__(
        self,
        features: sparse.csr_array,
        labels: Flags,
        candidates: Candidates,
        rng: np.random.Generator,
        threads: Threads,
    ) -> None:
        self._kernel = Kernel.fit(candidate_scalings(features)[0], features, 1.0, linear=True)
        self._gram, self._labels, self._threads = (
            self._kernel.gram(),
            labels,
            Threads(threads.count),
        )
        self.effort = _SUPPORTS_PER_DUEL
        rows = rng.permutation(len(labels))[:_SEARCH_ROWS]
        folds = stratify(labels[rows], min(_FOLDS, len(rows)), rng)
        self._folds = [(rows[folds != fold], rows[folds == fold]) for fold in np.unique(folds)]

        covering = candidates.labelsets(candidates.first_k)[
            : candidates.counts[candidates.first_k][0]
        ]
        self._cost = descend(COSTS, 2.0, lambda cost: self._ranking_cost(covering, cost))
        threads.progress(1, 1)

    def rehearse(self, labelsets: Integers) -> list[Split]:
        splits = []
        for kept, held_out in self._folds:
            members = self._train_on(kept, labelsets, self._cost)
            splits.append(
                Split(self._votes(members, kept, kept), self._votes(members, kept, held_out))
            )
        return splits

    def train(self, labelsets: Integers, threads: Threads) -> Trained:
        members = _train(self._gram, self._labels, labelsets, self._cost, threads)
        choices = {"members": "svm", "view": self._kernel.scaling.name, "svm_cost": self._cost}
        return Trained(
            self._kernel, members, Votes(members.vote(self._gram), self._labels), choices
        )

    def _ranking_cost(self, labelsets: Integers, cost: float) -> float:
        """Judge a cost by its ranking. The fewest errors would leave rare labels unranked."""
        mean_vote = VoteSum(labelsets, np.ones(len(labelsets)), as_means=True)
        votes = [
            self._votes(self._train_on(kept, labelsets, cost), kept, held_out)
            for kept, held_out in self._folds
        ]
        scores = np.concatenate([mean_vote(fold.cast).round(12) for fold in votes])
        return search_cost(np.concatenate([fold.truth for fold in votes]), scores)

    def _train_on(self, rows: Integers, labelsets: Integers, cost: float) -> Members:
        return _train(
            self._gram[np.ix_(rows, rows)], self._labels[rows], labelsets, cost, self._threads
        )

    def _votes(self, members: Members, trained_on: Integers, rows: Integers) -> Votes:
        return Votes(members.vote(self._gram[np.ix_(rows, trained_on)]), self._labels[rows])


def _train(
    gram: Floats, labels: Flags, labelsets: Integers, cost: float, threads: Threads
) -> Members:
    tasks = powersets(labels, labelsets)
    # Many rare classes are normal for a label powerset. `catch_warnings` is not safe among
    # threads, so `run_to_end` is what takes this filter away again.
    warnings.filterwarnings("ignore", "The number of unique classes")
    duels = threads.map(lambda task: fit_duels(gram, task.classes, cost), tasks)
    weights = sparse.hstack([weights for weights, _ in duels], format="csc").tocsr()
    intercepts = np.concatenate([intercepts for _, intercepts in duels])
    return Members(weights, intercepts, VoteRule(True, *stack_signs(tasks)))


def fit_duels(gram: Floats, classes: Integers, cost: float) -> tuple[sparse.csc_array, Floats]:
    """An SVC as plain arrays: an output per pair of classes, positive when the first one wins."""
    from sklearn import config_context
    from sklearn.svm import SVC

    n_classes = int(classes.max()) + 1
    if n_classes == 1:
        return sparse.csc_array((len(classes), 0)), np.zeros(0)
    with config_context(assume_finite=True):
        machine = SVC(kernel="precomputed", C=cost).fit(gram, classes)
    # libsvm's layout: a support vector has one weight against each class but its own.
    rivals, supports = np.nonzero(machine.dual_coef_)
    values, rows = machine.dual_coef_[rivals, supports], machine.support_[supports]
    row_classes = classes[rows].astype(np.int64)
    first, second = np.sort([row_classes, rivals + (rivals >= row_classes)], axis=0)
    duels = first * (2 * n_classes - first - 3) // 2 + second - 1
    weights = sparse.csc_array((values, (rows, duels)), (len(classes), len(machine.intercept_)))
    sign = -1 if n_classes == 2 else 1  # scikit-learn flips the two-class case
    return sign * weights, sign * machine.intercept_
