"""The solver's memory, while it works on one node."""

from typing import NamedTuple

import numpy as np

from spinet.compute.compiled import compiled
from spinet.core.arrays import Flags, Floats, Integers
from spinet.maths.ising.solver.likelihood import Regression
from spinet.maths.ising.solver.matrices import padded


class Iterate(NamedTuple):
    """Arrays of length one are the scalars that change."""

    coefficients: Floats
    loss: Floats
    gradient: Floats
    fitted: Floats
    target: Floats  # where the proposed step leads
    distance: Floats  # the length of that step
    proposed_at: Floats  # the penalty that it was proposed for, or NaN once it is out of date
    n_active: Integers
    active: Integers  # the columns that may move
    signs: Floats  # by column: the side of zero that it may take, or 0 while it is not active
    curvature: Floats  # by pattern: the weights of the Hessian that is kept
    hessian: Floats  # its rows, each computed when it is first needed
    has_row: Flags
    inverse: Floats  # the inverse of its active part, in the order of `active`
    origin: Floats  # where the last step began
    last_step: Floats  # all 0 if the Hessian is newer
    last_change: Floats  # of the gradient, over that step
    vector: Floats  # scratch space, in the order of `active`
    solved: Floats  # inverse @ vector


@compiled
def new_iterate(problem: Regression) -> Iterate:
    size, n_patterns = len(problem.scales), len(problem.counts)
    return Iterate(
        coefficients=np.zeros(size),
        loss=np.zeros(1),
        gradient=np.zeros(size),
        fitted=np.zeros(n_patterns),
        target=np.zeros(size),
        distance=np.zeros(1),
        proposed_at=np.zeros(1),
        n_active=np.zeros(1, np.int64),
        active=np.zeros(size, np.int64),
        signs=np.zeros(size),
        curvature=np.zeros(n_patterns),
        hessian=np.empty((size, size)),
        has_row=np.zeros(size, np.bool_),
        inverse=np.zeros((padded(size), padded(size))),
        origin=np.zeros(size),
        last_step=np.zeros(size),
        last_change=np.zeros(size),
        vector=np.zeros(padded(size)),
        solved=np.zeros(padded(size)),
    )
