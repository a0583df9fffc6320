"""Groups bring the bridge measures into every analysis, and a missing closeness counts in none."""

import numpy as np
import pytest

import spinet
from spinet.analyses.common.resampling import Refitting
from spinet.analyses.stability import CaseDropping
from spinet.compute.threads import ONE_THREAD
from spinet.maths.design import Design
from spinet.maths.graphs.centrality import MEASURES
from spinet.maths.ising.model import IsingSettings
from spinet.maths.ising.rows import BinaryRows
from tests.support.data import item_frame, rating_frame

pytestmark = pytest.mark.filterwarnings("ignore::spinet.SpinetWarning")

RATINGS = rating_frame(400, 6).assign(site=["a", "b"] * 200)
GROUPS = {f"item{j}": "first" if j < 4 else "second" for j in range(1, 7)}


def test_every_analysis_has_the_bridge_strength_of_the_networks_groups():
    network = spinet.fit_network(RATINGS, method="glasso", exclude=["site"], groups=GROUPS)
    groups = np.array(list(GROUPS.values()))

    def across(weights):
        return pytest.approx(
            (np.abs(np.asarray(weights)) * (groups[:, None] != groups)).sum(axis=1)
        )

    assert [node.bridge_strength for node in network.centrality().nodes] == across(network.weights)
    bootstrap = network.bootstrap(n_resamples=30, seed=1)
    assert [node.bridge_strength.value for node in bootstrap.nodes] == across(network.weights)
    assert bootstrap.nodes[2].bridge_strength.lower > bootstrap.nodes[0].bridge_strength.upper
    assert network.stability(n_resamples=50, seed=1).cs.bridge_strength > 0.3
    test = network.compare("site", n_permutations=5)
    assert [node.bridge_strength.b for node in test.nodes] == across(test.networks.b.weights())

    assert network.update(groups=None).centrality().nodes[0].bridge_strength is None
    with pytest.raises(spinet.SpinetError, match="no bridge measures"):
        network.centrality().plot(measures=["bridge_strength"])


def test_an_unconnected_node_does_not_make_closeness_look_stable(monkeypatch):
    rng = np.random.default_rng(0)
    is_kept = np.arange(8) < 5
    refitting = Refitting(BinaryRows.of(np.eye(8)), Design(8), IsingSettings(), None)

    def snapshot(noise):
        weights = np.zeros((8, 8))
        weights[:5, :5] = (1 - np.eye(5)) * (1 + 0.05 * (noise + noise.T))
        return refitting.snapshot(weights, np.zeros(8, bool))

    full, part = (snapshot(rng.normal(size=(5, 5))) for _ in range(2))
    at = MEASURES.index("closeness")
    monkeypatch.setattr(Refitting, "fit", lambda *_: part)
    correlations = CaseDropping(refitting, full).draw(0, rng, ONE_THREAD).correlations
    connected = np.corrcoef(full.centralities[at, is_kept], part.centralities[at, is_kept])[0, 1]
    assert correlations[at] == pytest.approx(connected)
    assert connected < 0.9


def test_an_unconnected_node_has_no_closeness_to_bootstrap_or_compare():
    noise = np.random.default_rng(3).integers(2, size=600)
    frame = item_frame(600, 4).assign(noise=noise, site=["a", "b"] * 300)
    network = spinet.fit_network(frame, exclude=["site"], gamma=1)
    assert not network.weights["noise"].any()
    assert network.bootstrap(n_resamples=20, seed=1).nodes[-1].closeness.value is None
    verdict = network.compare("site", n_permutations=5, seed=1).nodes[-1].closeness
    assert (verdict.a, verdict.p_value) == (None, None)
