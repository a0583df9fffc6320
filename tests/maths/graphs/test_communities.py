import igraph
import numpy as np
import pandas as pd
import pytest

import spinet
from spinet.maths.graphs.communities import find_communities, modularity


def parts(membership):
    membership = np.asarray(membership)
    return {frozenset(np.flatnonzero(membership == own)) for own in membership}


def random_weights(seed):
    rng = np.random.default_rng(seed)
    p, density = rng.integers(3, 61), rng.choice([0.05, 0.15, 0.4, 1])
    upper = np.triu(rng.normal(size=(p, p)) * (rng.random((p, p)) < density), 1)
    upper[0, 1] = 0.5
    return upper + upper.T


def test_walktrap_and_its_modularity_equal_igraphs():
    for weights in map(random_weights, range(200)):
        graph = igraph.Graph.Weighted_Adjacency(np.abs(weights), mode="undirected")
        merges = graph.community_walktrap("weight", steps=4)
        theirs = merges.as_clustering()
        ours = find_communities(weights, "walktrap")
        assert parts(ours) == parts(theirs.membership)
        expected = graph.modularity(theirs.membership, "weight")
        assert modularity(weights, ours) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("method", ["walktrap", "louvain"])
def test_the_five_scales_of_bfi_are_found(shared, method):
    frame = pd.read_csv(shared / "ratings" / "bfi.csv").filter(regex=r"^[ACENO]\d$")
    network = spinet.fit_network(frame, method="glasso", groups=method)
    assert parts(network.nodes.group) == parts([name[0] for name in frame])
    assert network.communities(method=method).communities == dict(
        zip(network.nodes.id, network.nodes.group, strict=True)
    )


@pytest.mark.parametrize("method", ["walktrap", "louvain"])
def test_without_edges_each_node_is_alone(method):
    found = find_communities(np.zeros((3, 3)), method)
    assert found.tolist() == [1, 2, 3]
    assert modularity(np.zeros((3, 3)), found) is None
