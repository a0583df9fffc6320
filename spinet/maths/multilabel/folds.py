"""Iterative stratification (Sechidis, Tsoumakas and Vlahavas 2011)."""

import numpy as np

from spinet.core.arrays import Flags, Integers


def stratify(labels: Flags, n_folds: int, rng: np.random.Generator) -> Integers:
    """Each row's fold. Every label is spread evenly, and the folds' sizes differ by at most one."""
    n_rows = len(labels)
    folds = np.full(n_rows, -1)
    room = rng.permutation(np.bincount(np.arange(n_rows) % n_folds, minlength=n_folds))
    unplaced = labels.sum(axis=0)
    wanted = np.outer(room / n_rows, unplaced)
    while unplaced.any():
        label = np.where(unplaced, unplaced, n_rows + 1).argmin()  # the rarest goes first
        for row in rng.permutation(np.flatnonzero(labels[:, label] & (folds < 0))):
            present = np.flatnonzero(labels[row])
            # A tie goes to the fold that most wants the row's other labels, then to the emptiest.
            reasons = (room, wanted[:, present].sum(axis=1), np.rint(wanted[:, label]), room > 0)
            folds[row] = fold = np.lexsort(reasons)[-1]
            wanted[fold, present] -= 1
            unplaced[present] -= 1
            room[fold] -= 1
    folds[folds < 0] = rng.permutation(np.repeat(np.arange(n_folds), room))
    return folds
