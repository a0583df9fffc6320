"""The `auto` preset's members: ridge regressions on one-hot classes, which share one kernel."""

from functools import cache, lru_cache, partial

import numpy as np
from scipy import sparse

from spinet.compute.threads import Progress, Threads
from spinet.core.arrays import Array, Flags, Integers
from spinet.core.notices import Notice
from spinet.maths.multilabel.gkl import candidates as limits
from spinet.maths.multilabel.gkl.kernel import Kernel
from spinet.maths.multilabel.gkl.labelsets import one_hot, powersets, stack_signs
from spinet.maths.multilabel.gkl.learner import Split, Trained, Votes
from spinet.maths.multilabel.gkl.linear import solve_linear
from spinet.maths.multilabel.gkl.members import Members, VoteRule
from spinet.maths.multilabel.gkl.nystrom import solve_nystrom
from spinet.maths.multilabel.gkl.ridge import PENALTIES, ExactRidge, Solution, leave_one_out_error
from spinet.maths.multilabel.scaling import Scaling, candidate_scalings
from spinet.maths.multilabel.tuning import descend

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
        candidates: limits.Candidates,
        rng: np.random.Generator,
        threads: Threads,
    ) -> None:
        self._features, self._labels, self._rng = features, labels, rng
        shuffled = rng.permutation(len(labels))
        searched = np.sort(shuffled[:KERNEL_SEARCH_ROWS])
        scaling, self._kernel_width, self._penalty = choose_kernel(
            candidate_scalings(features), features[searched], labels[searched], threads.progress
        )
        self._is_exact = len(labels) <= limits.EXACT_ROWS
        self._is_linear = not (self._is_exact or scaling.dense) and len(scaling.used) > SAMPLE_ROWS
        self._rows = np.sort(shuffled[: None if self._is_exact else SAMPLE_ROWS])
        self._width = len(scaling.scale) if self._is_linear else len(self._rows)
        self.effort = max(self._width, features.nnz // _CELLS_PER_WEIGHT * self._is_linear)

        self._n_judged = max(
            _MOST_VOTES // max(k * c[-1] for k, c in candidates.counts.items()), 200
        )
        judged = rng.permutation(len(self._rows))[: self._n_judged]
        self._judged: Integers = self._rows[judged]
        self._truth = labels[self._judged]
        self._kernel = Kernel.fit(scaling, features[self._rows], self._kernel_width)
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
            "view": self._kernel.scaling.name,
            "member_ridge": solution.penalty,
        }
        if not self._is_linear:
            choices["kernel_width"] = self._kernel_width
        basis = self._kernel.scaling if self._is_linear else self._kernel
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
            solution = solve_linear(self._kernel.scaling(features), targets, judged, threads)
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
    scalings: list[Scaling], features: sparse.csr_array, labels: Flags, progress: Progress
) -> tuple[Scaling, float, float]:
    """The scaling, the kernel's width and the penalty with the least leave-one-out error."""

    penalty = _FIRST_PENALTY

    @lru_cache(maxsize=1)
    def exponents(scaling: Scaling) -> Array:
        """The logarithm of the Gram matrix at a width of 1."""
        kernel = Kernel.fit(scaling, features, 1.0)
        distances = kernel.anchors.squared_distances(kernel.anchors.rows)
        return (-kernel.gamma * distances).astype(np.float32)

    @cache
    def best_at(scaling: Scaling, width: float) -> tuple[float, float]:
        """The least error, and its penalty. The search starts from the last one that won."""
        nonlocal penalty
        gram = np.exp(width * exponents(scaling))
        gram[gram < _NEGLIGIBLE] = 0  # their products would be subnormal, and slow
        error = cache(partial(leave_one_out_error, gram, labels))
        penalty = descend(PENALTIES, penalty, error)
        return error(penalty), penalty

    def tuned(scaling: Scaling, start: float) -> float:
        return descend(WIDTHS, start, lambda width: best_at(scaling, width)[0])

    widths: dict[Scaling, float] = {}
    for scaling in scalings:
        widths[scaling] = tuned(scaling, widths.get(scalings[0], 1.0))
        progress(len(widths), len(scalings) + 1)
    scaling, width = min(widths.items(), key=lambda pair: best_at(*pair))
    return scaling, width, best_at(scaling, width)[1]
