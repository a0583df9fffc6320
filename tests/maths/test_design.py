"""Draws take clusters whole, and every allowed permutation is equally likely."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from spinet.maths.design import Design

clusterings = st.lists(st.integers(0, 6), min_size=1, max_size=30).map(
    lambda labels: np.unique(labels, return_inverse=True)[1]
)


def members(clusters, rows):
    return [sorted(rows[clusters == cluster]) for cluster in range(clusters.max() + 1)]


@given(clusterings, st.integers(0, 1000), st.floats(0.1, 1))
def test_a_draw_takes_each_cluster_whole(clusters, seed, share):
    design, rng = Design(len(clusters), clusters), np.random.default_rng(seed)
    whole = members(clusters, np.arange(len(clusters)))
    resample, subsample = design.resample(rng), design.subsample(share, rng)
    for draw in resample, subsample:
        assert all(rows in whole for rows in members(draw.design.clusters, draw.rows))
    assert resample.design.n_clusters == len(whole)
    assert subsample.design.n_clusters == max(1, round(share * len(whole)))
    assert len(set(subsample.rows)) == len(subsample.rows)


def test_rows_that_are_each_a_cluster_are_drawn_as_independent_rows_are():
    plain, clustered, groups = Design(12), Design(12, np.arange(12)), np.arange(12) % 3
    for draw in (
        lambda design, rng: [design.resample(rng)],
        lambda design, rng: [design.subsample(0.6, rng)],
        lambda design, rng: design.permute(groups, rng),
    ):
        a, b = (draw(design, np.random.default_rng(1)) for design in (plain, clustered))
        assert [part.rows.tolist() for part in a] == [part.rows.tolist() for part in b]


def test_permutations_are_uniform_among_whole_clusters_and_within_split_ones():
    clusters, groups = np.array([0, 1, 0, 2, 3, 3, 3, 2]), np.array([0, 1, 0, 1, 0, 1, 2, 1])
    design, rng, seen = Design(8, clusters), np.random.default_rng(0), Counter()
    for _ in range(3600):
        permuted = np.empty(8, int)
        for group, draw in enumerate(design.permute(groups, rng)):
            permuted[draw.rows] = group
        assert (permuted[0], permuted[3]) == (permuted[2], permuted[7])
        assert sorted(permuted[[0, 1, 3]]) == [0, 1, 1]
        assert sorted(permuted[4:7]) == [0, 1, 2]
        seen[tuple(permuted)] += 1
    assert len(seen) == 3 * 6
    assert chisquare(list(seen.values())).pvalue > 0.01


@pytest.mark.parametrize("rows", [[4, 1, 3], [False, True, False, True, True]])
def test_taken_rows_keep_their_clusters(rows):
    taken = Design(5, np.array([0, 2, 1, 3, 2])).take(np.array(rows))
    assert (taken.n_rows, taken.n_clusters) == (3, 2)
