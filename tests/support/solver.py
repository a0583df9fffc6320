"""The compiled solver on a plain matrix."""

import numba
import numpy as np

from spinet.maths.ising.rows import BinaryRows
from spinet.maths.ising.solver.choice import Choices, Search, choose_points
from spinet.maths.ising.solver.patterns import pack

PLAIN = {"rough": 0.0, "loose": 0.0, "hopeless": np.inf}


def usable_in(X):
    return np.minimum(X.sum(axis=0), (1 - X).sum(axis=0)) >= 2


def choose(X, gamma, **shortcuts):
    usable, patterns, p = usable_in(X), pack(BinaryRows.of(X)), X.shape[1]
    choices = Choices.blank(patterns)
    search = Search(usable, gamma, 0.0, 0, np.ones((p, p)), np.ones(p), **shortcuts)
    choose_points(patterns, search, np.arange(X.shape[1]), choices)
    return usable, choices


def compiled_caller(function):
    """Python cannot call an `inner` function itself."""
    return numba.njit(lambda *arguments: function(*arguments))
