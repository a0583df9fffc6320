"""The `auto` preset's members: ridge regressions on one-hot classes, which share one kernel."""

from functools import cache, lru_cache, partial

import numpy as np
from scipy import sparse

from spinet.core.arrays import Array, Flags, Integers
from spinet.core.notices import Notice
from spinet.core.parallel import Progress, Threads
from spinet.multilabel.gkl import plan as limits
from spinet.multilabel.gkl.kernel import Kernel
from spinet.multilabel.gkl.labelsets import one_hot, powersets, stack_signs
from spinet.multilabel.gkl.learner import Split, Trained, Votes
from spinet.multilabel.gkl.linear import solve_linear
from spinet.multilabel.gkl.members import Members, VoteRule
from spinet.multilabel.gkl.nystrom import solve_nystrom
from spinet.multilabel.gkl.ridge import PENALTIES, ExactRidge, Solution, leave_one_out_error
from spinet.multilabel.tuning import descend
from spinet.multilabel.views import View, candidate_views

WIDTHS = (0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
KERNEL_SEARCH_ROWS = 1500
SAMPLE_ROWS = 3000  # of large data: the rows that k and M are chosen on, and Nystrom's anchors
_FIRST_PENALTY = 0.3
_NEGLIGIBLE = 1e-9
_MOST_VOTES = 40_000_000
_MOST_LEVERAGES = 5000  # the rows whose leave-one-out outputs a Nystrom kernel works out
_CELLS_PER_WEIGHT = 8  # linear members pass over all cells for each output


class RidgeLearner:
    def __init__(
        self,
        features: sparse.csr_array,
        labels: Flags,
        plan: limits.Plan,
        rng: np.random.Generator,
        threads: Threads,
    ) -> None:
        self._features, self._labels, self._rng = features, labels, rng
        shuffled = rng.permutation(len(labels))
        searched = np.sort(shuffled[:KERNEL_SEARCH_ROWS])
        view, self._kernel_width, self._penalty = choose_kernel(
            candidate_views(features), features[searched], labels[searched], threads.progress
        )
        self._is_exact = len(labels) <= limits.EXACT_ROWS
        self._is_linear = not (self._is_exact or view.dense) and len(view.used) > SAMPLE_ROWS
        self._rows = np.sort(shuffled[: None if self._is_exact else SAMPLE_ROWS])
        self._width = len(view.scale) if self._is_linear else len(self._rows)
        self.effort = max(self._width, features.nnz // _CELLS_PER_WEIGHT * self._is_linear)

        self._n_judged = max(_MOST_VOTES // max(k * c[-1] for k, c in plan.counts.items()), 200)
        judged = rng.permutation(len(self._rows))[: self._n_judged]
        self._judged: Integers = self._rows[judged]
        self._truth = labels[self._judged]
        self._kernel = Kernel.fit(view, features[self._rows], self._kernel_width)
        self._ridge = ExactRidge(self._kernel.gram(), self._penalty, judged)

    def rehearse(self, labelsets: Integers) -> list[Split]:
        """A row's vote is from members that were without it. Beta is fitted by halves."""
        tasks = powersets(self._labels[self._rows], labelsets)
        cast = VoteRule(False, *stack_signs(tasks))(self._ridge.solve(one_hot(tasks)).unseen)
        first, second = map(Votes, np.array_split(cast, 2), np.array_split(self._truth, 2))
        return [Split(first, second), Split(second, first)]

    def train(self, labelsets: Integers, threads: Threads) -> Trained:
        tasks = powersets(self._labels, labelsets)
        vote_rule, targets = VoteRule(False, *stack_signs(tasks)), one_hot(tasks)
        limits.check_weights(targets.shape[1], self._width)
        if self._is_exact:
            solution, judged = self._ridge.solve(targets), self._judged
        else:
            solution, judged = self._solve_large(targets, threads)

        kind = "linear" if self._is_linear else "kernel" if self._is_exact else "nystrom"
        choices = {
            "members": kind,
            "view": self._kernel.view.name,
            "member_ridge": solution.penalty,
        }
        if not self._is_linear:
            choices["kernel_width"] = self._kernel_width
        basis = self._kernel.view if self._is_linear else self._kernel
        members = Members(solution.weights, solution.intercepts, vote_rule)
        votes = Votes(vote_rule(solution.unseen), self._labels[judged])
        return Trained(basis, members, votes, choices, self._notices(), judged)

    def _solve_large(
        self, targets: sparse.csc_array, threads: Threads
    ) -> tuple[Solution, Integers]:
        features, labels = self._features, self._labels
        n_judged = self._n_judged if self._is_linear else min(self._n_judged, _MOST_LEVERAGES)
        judged = self._rng.permutation(len(labels))[:n_judged]
        if self._is_linear:
            solution = solve_linear(self._kernel.view(features), targets, judged, threads)
        else:
            solution = solve_nystrom(
                self._kernel, features, targets, judged, self._penalty, threads
            )
        return solution, judged

    def _notices(self) -> list[Notice]:
        if self._is_exact:
            return []
        how = "are linear" if self._is_linear else f"compare each row with {self._width:,} of them"
        message = (
            f"With over {limits.EXACT_ROWS:,} rows, the members {how}. They learn from every row, "
            "and their settings were chosen on a sample."
        )
        return [Notice("large-data", message)]


def choose_kernel(
    views: list[View], features: sparse.csr_array, labels: Flags, progress: Progress
) -> tuple[View, float, float]:
    """The view, the kernel's width and the penalty with the least leave-one-out error."""

    penalty = _FIRST_PENALTY

    @lru_cache(maxsize=1)
    def exponents(view: View) -> Array:
        """Of the Gram matrix at a width of 1."""
        kernel = Kernel.fit(view, features, 1.0)
        distances = kernel.anchors.squared_distances(kernel.anchors.rows)
        return (-kernel.gamma * distances).astype(np.float32)

    @cache
    def best_at(view: View, width: float) -> tuple[float, float]:
        """The least error, and its penalty. The search starts from the last one that won."""
        nonlocal penalty
        gram = np.exp(width * exponents(view))
        gram[gram < _NEGLIGIBLE] = 0  # their products would be subnormal, and slow
        error = cache(partial(leave_one_out_error, gram, labels))
        penalty = descend(PENALTIES, penalty, error)
        return error(penalty), penalty

    def tuned(view: View, start: float) -> float:
        return descend(WIDTHS, start, lambda width: best_at(view, width)[0])

    widths: dict[View, float] = {}
    for view in views:
        widths[view] = tuned(view, widths.get(views[0], 1.0))
        progress(len(widths), len(views) + 1)
    view, width = min(widths.items(), key=lambda pair: best_at(*pair))
    return view, width, best_at(view, width)[1]
