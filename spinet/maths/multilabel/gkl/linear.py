"""The `auto` preset's members for text and other wide, sparse rows: linear SVMs."""

from functools import cache, lru_cache

import numpy as np
from scipy import sparse
from scipy.special import log_expit

from spinet.compute.threads import Threads
from spinet.core.arrays import Floats, Integers
from spinet.maths.multilabel.calibration import Calibration
from spinet.maths.multilabel.folds import cluster_folds
from spinet.maths.multilabel.gkl.candidates import MOST_VOTES, check_weights
from spinet.maths.multilabel.gkl.hinge import fit_hinge
from spinet.maths.multilabel.gkl.labelsets import one_hot, powersets, stack_signs
from spinet.maths.multilabel.gkl.learner import Split, Trained, Votes
from spinet.maths.multilabel.gkl.members import Members, VoteRule
from spinet.maths.multilabel.rows import TrainingRows
from spinet.maths.multilabel.scaling import Scaling
from spinet.maths.multilabel.tuning import descend

COSTS = (0.01, 0.03, 0.1, 0.2, 0.5, 1.0, 3.0, 10.0)

_FIRST_COST = 0.5
_FEW_CLUSTERS = 5000  # Up to here, a fit on four fifths is clearly worse than the whole one.
_SEARCHED_ROWS = 3000  # Settings are judged on as many folds as hold this many rows.


class LinearLearner:
    def __init__(
        self,
        rows: TrainingRows,
        scalings: list[Scaling],
        rng: np.random.Generator,
        threads: Threads,
    ) -> None:
        self._labels, self._threads = rows.labels, Threads(threads.count)
        n_folds = 10 if rows.n_clusters <= _FEW_CLUSTERS else 5
        folds = cluster_folds(rows.labels, rows.clusters, n_folds, rng)
        self._folds: list[Integers] = [np.flatnonzero(folds == fold) for fold in np.unique(folds)]

        @lru_cache(maxsize=1)
        def scaled(scaling: Scaling) -> sparse.csr_array:
            return sparse.csr_array(scaling(rows.features), dtype=np.float32)

        @cache
        def loss(scaling: Scaling, cost: float) -> float:
            folds, targets = self._first_folds(_SEARCHED_ROWS), sparse.csc_array(rows.labels)
            scores = np.tanh(self._held_out(scaled(scaling), targets, cost, folds))
            truth = rows.labels[np.concatenate(folds)]
            log_odds = Calibration.fit(scores, truth).log_odds(scores)
            return -float(log_expit(np.where(truth, log_odds, -log_odds)).sum())

        cost = descend(COSTS, _FIRST_COST, lambda cost: loss(scalings[0], cost))
        threads.progress(1, 2)
        self._scaling = min(scalings, key=lambda scaling: loss(scaling, cost))
        self._cost = descend(COSTS, cost, lambda cost: loss(self._scaling, cost))
        self._rows = scaled(self._scaling)
        self.effort = rows.features.shape[1]

    def rehearse(self, labelsets: Integers) -> list[Split]:
        """A row's vote is from members that were without it. Beta is fitted by halves."""
        vote_rule, targets = self._tasks(labelsets)
        folds = self._first_folds(min(_SEARCHED_ROWS, MOST_VOTES // labelsets.size))
        cast = vote_rule(self._held_out(self._rows, targets, self._cost, folds))
        return Votes(cast, self._labels[np.concatenate(folds)]).in_halves()

    def train(self, labelsets: Integers, threads: Threads) -> Trained:
        vote_rule, targets = self._tasks(labelsets)
        check_weights(targets.shape[1], self.effort)
        folds = self._first_folds(MOST_VOTES // labelsets.size)
        judged, every = np.concatenate(folds), np.arange(len(self._labels))
        cast = vote_rule(self._held_out(self._rows, targets, self._cost, folds))
        threads.progress(len(folds), len(folds) + 1)
        members = Members(
            *fit_hinge(self._rows, targets, every, self._cost, self._threads), vote_rule
        )
        choices = {"members": "linear", "view": self._scaling.name, "member_cost": self._cost}
        return Trained(
            self._scaling, members, Votes(cast, self._labels[judged]), choices, [], judged
        )

    def _tasks(self, labelsets: Integers) -> tuple[VoteRule, sparse.csc_array]:
        tasks = powersets(self._labels, labelsets)
        return VoteRule(False, *stack_signs(tasks), from_margins=True), one_hot(tasks)

    def _first_folds(self, n_rows: int) -> list[Integers]:
        """As many as it takes to hold that many rows."""
        return self._folds[: 1 + np.cumsum(list(map(len, self._folds))).searchsorted(n_rows)]

    def _held_out(
        self, rows: sparse.csr_array, targets: sparse.csc_array, cost: float, folds: list[Integers]
    ) -> Floats:
        """Compute the margins of each fold's rows, by a fit to all other rows."""
        per_fold = Threads(max(self._threads.count // len(folds), 1))

        def margins(fold: Integers) -> Floats:
            others = np.delete(np.arange(rows.shape[0]), fold)
            return fit_hinge(rows, targets, others, cost, per_fold).margins(rows[fold])

        return np.concatenate(self._threads.map(margins, folds))
