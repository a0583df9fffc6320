"""Ridge regression on many sparse features, by conjugate gradients. Nothing N by d is dense."""

import math

import numpy as np
from scipy import sparse

from spinet.compute.threads import Threads
from spinet.core.arrays import Array, Integers
from spinet.maths.multilabel.gkl.ridge import PENALTIES, Solution
from spinet.maths.multilabel.tuning import descend

_TOLERANCE = 0.01  # of the first residual, which is far below the noise in the labels
_MOST_STEPS = 200
_OUTPUTS_AT_ONCE = 32
_LEAST_BLOCKS = 2  # so that two threads have work
_FOLDS = 4


def solve_linear(
    rows: sparse.csr_array, targets: sparse.csc_array, judged: Integers, threads: Threads
) -> Solution:
    """The judged rows are held out a fold at a time, and the first fold chooses the penalty."""
    rows, n_outputs = rows.astype(np.float32), targets.shape[1]
    folds = np.array_split(judged, math.ceil(_FOLDS * len(judged) / rows.shape[0]))
    penalty = _choose_penalty(rows, targets, folds[0])
    weights, intercepts = np.zeros((rows.shape[1], n_outputs), np.float32), np.empty(n_outputs)
    n_blocks = max(math.ceil(n_outputs / _OUTPUTS_AT_ONCE), min(_LEAST_BLOCKS, n_outputs))
    blocks = np.array_split(np.arange(n_outputs), n_blocks)

    def dense(outputs: Integers) -> Array:
        values: Array = targets[:, outputs].astype(np.float32).toarray(order="C")
        return values

    def outputs_without(fold: Integers) -> Array:
        kept = np.delete(np.arange(rows.shape[0]), fold)
        system, unseen = _System(rows[kept]), np.empty((len(fold), n_outputs))

        def fit(outputs: Integers) -> None:
            trial_weights, trial_intercepts = system.solve(dense(outputs)[kept], penalty)
            unseen[:, outputs] = rows[fold] @ trial_weights + trial_intercepts
            weights[:, outputs] += trial_weights / len(folds)  # a start for the fit to all rows

        threads.map(fit, blocks)
        return unseen

    def finish(outputs: Integers) -> None:
        start = np.ascontiguousarray(weights[:, outputs])
        weights[:, outputs], intercepts[outputs] = whole.solve(dense(outputs), penalty, start)

    unseen, whole = np.concatenate([outputs_without(fold) for fold in folds]), _System(rows)
    threads.map(finish, blocks)
    return Solution(weights, intercepts, unseen, penalty)


def _choose_penalty(rows: sparse.csr_array, targets: sparse.csc_array, tested: Integers) -> float:
    kept, n_outputs = np.delete(np.arange(rows.shape[0]), tested), targets.shape[1]
    commonest = np.argsort(-np.diff(targets.indptr), kind="stable")[: max(n_outputs // 3, 1)]
    probe = targets[:, commonest[:: 1 + len(commonest) // _OUTPUTS_AT_ONCE]].toarray()
    system, held_out = _System(rows[kept]), rows[tested]

    def error(penalty: float) -> float:
        weights, intercepts = system.solve(probe[kept], penalty)
        return float(np.sum((held_out @ weights + intercepts - probe[tested]) ** 2))

    return descend(PENALTIES, 3.0, error)


class _System:
    """The normal equations of centred rows, which are never formed."""

    def __init__(self, rows: sparse.csr_array) -> None:
        self._rows = rows
        self._mean = np.ravel(rows.mean(axis=0))
        self._diagonal = (rows**2).sum(axis=0) - rows.shape[0] * self._mean**2

    def solve(
        self, targets: Array, penalty: float, start: Array | None = None
    ) -> tuple[Array, Array]:
        """Return the weights and the intercepts. Each column of `targets` has steps of its own."""
        means = targets.mean(axis=0, dtype=float)
        residual = self._rows.T @ (targets - means).astype(np.float32)
        scale = 1 / (self._diagonal.clip(0) + penalty)[:, None]
        enough = _TOLERANCE**2 * _dots(residual, scale * residual)
        weights = np.zeros_like(residual) if start is None else start
        if start is not None:
            residual -= self._times(start, penalty)
        direction = scale * residual
        size = _dots(residual, direction)
        for _ in range(_MOST_STEPS):
            if np.all(size <= enough):
                break
            product = self._times(direction, penalty)
            step = _ratios(size, _dots(direction, product))
            weights += step * direction
            residual -= step * product
            scaled, before = scale * residual, size
            size = _dots(residual, scaled)
            direction = scaled + _ratios(size, before) * direction
        return weights, means - self._mean @ weights

    def _times(self, weights: Array, penalty: float) -> Array:
        outputs = self._rows @ weights
        outputs -= outputs.mean(axis=0)
        product: Array = self._rows.T @ outputs + penalty * weights
        return product


def _dots(left: Array, right: Array) -> Array:
    dots: Array = np.einsum("ij,ij->j", left, right)
    return dots


def _ratios(top: Array, bottom: Array) -> Array:
    ratios: Array = np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 0)
    return ratios
