import numpy as np
import pytest

from spinet.maths.design import Design
from spinet.maths.ising.imputation import fill_gaps
from spinet.maths.ising.model import IsingSettings
from spinet.maths.ising.predictability import predictability
from spinet.maths.ising.rows import BinaryRows
from tests.support.data import items


@pytest.mark.parametrize("min_sum", [None, 4])
def test_predictability_counts_the_errors_on_each_nodes_own_rows(min_sum):
    X = items(400, 11)
    X = X[X.sum(axis=1) >= (min_sum or 0)]
    rng = np.random.default_rng(0)
    slopes, intercepts = rng.normal(size=(11, 11)) * (1 - np.eye(11)), rng.normal(size=11)
    rows, design = BinaryRows.of(X), Design(len(X))
    filled, regressions = fill_gaps(rows, design, IsingSettings()), np.c_[slopes, intercepts]
    found = predictability(rows, design, filled, regressions, min_sum)
    for node in range(11):
        own = X[X.sum(axis=1) - X[:, node] >= (min_sum or 0)]
        y = own[:, node]
        errors = np.mean((own @ slopes[node] + intercepts[node] > 0) != y)
        assert found[node] == pytest.approx(1 - errors / min(y.mean(), 1 - y.mean()))
