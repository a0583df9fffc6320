import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spinet.maths.multilabel.folds import stratify


@given(st.integers(0, 10**6), st.integers(2, 5), st.integers(5, 80), st.floats(0, 1))
def test_every_row_gets_a_fold_and_the_folds_are_of_one_size(seed, n_folds, n_rows, share):
    rng = np.random.default_rng(seed)
    sizes = np.bincount(stratify(rng.random((n_rows, 4)) < share, n_folds, rng))
    assert len(sizes) == n_folds
    assert np.ptp(sizes) <= 1


def test_rare_labels_reach_every_fold_and_the_seed_decides_how():
    rng = np.random.default_rng(0)
    labels = np.column_stack([rng.permutation(600) < n for n in [3] * 12 + [30, 60, 300]])
    first, again, other = (stratify(labels, 3, np.random.default_rng(seed)) for seed in (1, 1, 2))
    counts = np.array([labels[first == fold].sum(axis=0) for fold in range(3)])
    assert (counts[:, :12] == 1).all()
    assert np.ptp(counts, axis=0).max() <= 2
    assert (first == again).all()
    assert np.mean(first == other) < 0.5
