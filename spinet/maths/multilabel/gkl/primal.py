"""Ridge regression on explicit features, in time and memory that are linear in the rows."""

from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np
from scipy import linalg, sparse

from spinet.compute.threads import Threads
from spinet.core.arrays import Floats, Integers, blocks
from spinet.maths.multilabel.gkl.fourier import FourierFeatures
from spinet.maths.multilabel.gkl.ridge import PENALTIES, Solution
from spinet.maths.multilabel.tuning import descend


@dataclass(frozen=True)
class _Sums:
    """Over some rows, with a 1 for the intercept after their features."""

    scatter: Floats
    cross: Floats  # with the targets

    def __add__(self, other: "_Sums") -> "_Sums":
        return _Sums(self.scatter + other.scatter, self.cross + other.cross)

    def solve(self, penalty: float) -> Floats:
        penalties = np.diag(np.append(np.full(len(self.scatter) - 1, penalty), 0))
        weights: Floats = linalg.solve(self.scatter + penalties, self.cross, assume_a="pos")
        return weights


def solve_primal(
    basis: FourierFeatures,
    features: sparse.csr_array,
    targets: sparse.csc_array,
    judged: Integers,
    first_penalty: float,
    threads: Threads,
) -> Solution:
    """The judged rows are held out together, and choose the penalty."""
    by_row = targets.tocsr()

    def with_ones(rows: Integers) -> Floats:
        return np.column_stack([basis.for_training(features[rows]), np.ones(len(rows))])

    def sums_of(rows: Integers) -> _Sums:
        threads.progress(int(rows[0]), features.shape[0])
        values = with_ones(rows)
        return _Sums(values.T @ values, (by_row[rows].T @ values).T)

    def total(rows: Integers) -> _Sums:
        return reduce(add, (sums_of(rows[part]) for part in blocks(len(rows), basis.size // 4)))

    others, held_out = total(np.delete(np.arange(features.shape[0]), judged)), with_ones(judged)
    truth, outputs = by_row[judged].toarray(), {}

    def error(penalty: float) -> float:
        outputs[penalty] = held_out @ others.solve(penalty)
        return float(np.sum((truth - outputs[penalty]) ** 2))

    penalty = descend(PENALTIES, first_penalty, error)
    weights = (others + _Sums(held_out.T @ held_out, held_out.T @ truth)).solve(penalty)
    return Solution(weights[:-1], weights[-1], outputs[penalty], penalty)
