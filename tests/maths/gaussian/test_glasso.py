import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar
from scipy.stats import multivariate_normal, norm

import spinet
from spinet.compute.threads import no_progress
from spinet.maths.design import Design
from spinet.maths.gaussian.choice import choose_point, grid
from spinet.maths.gaussian.correlation import correlate, nearest_correlations
from spinet.maths.gaussian.estimation import solve
from spinet.maths.gaussian.glasso import Glasso
from spinet.maths.gaussian.model import GaussianModel, GaussianSettings, NumberRows
from spinet.maths.gaussian.polychoric import latent_correlations
from tests.support.advice import warnings_of
from tests.support.data import FIXTURES, rating_frame

QGRAPH = np.load(FIXTURES / "qgraph.npz")  # from `python -m benchmarks.qgraph --keep`


def fit(data, **fields):
    return spinet.fit_network(data, method="glasso", **{"exclude": []} | fields)


def whole_path(correlations, barred):
    solver = Glasso(correlations, barred)
    return list(map(solver.solve, [solver.penalty, *grid(correlations, barred)]))


def test_the_networks_of_the_bfi_are_qgraphs(shared):
    reference = json.loads((shared / "ratings" / "bfi.reference.json").read_text())
    dataset = spinet.read(shared / "ratings" / "bfi.csv")
    for own in reference["fits"]:
        network = spinet.fit_network(dataset, **own["settings"])
        edges = {(edge.source, edge.target): edge.weight for edge in network.edges.itertuples()}
        assert edges == pytest.approx({(a, b): w for a, b, w in own["edges"]}, abs=own["tolerance"])
    default = spinet.fit_network(dataset, method="glasso", columns=reference["nodes"])
    assert default.graph.settings == reference["fits"][0]["settings"]


@pytest.mark.parametrize("key", [key for key in QGRAPH if "." in key])
def test_simulated_networks_are_qgraphs(key):
    name, correlation = key.split(".")
    weights = fit(QGRAPH[name], correlation=correlation).weights.to_numpy()
    assert weights == pytest.approx(QGRAPH[key], abs=1e-5)


@settings(max_examples=20)
@given(st.integers(2, 12), st.integers(0, 10**6))
def test_every_point_of_the_path_is_optimal(p, seed):
    correlations = rating_frame(3 * p + 20, p, seed).corr().to_numpy()
    barred = np.zeros((p, p), bool)
    barred[0, 1] = barred[1, 0] = p > 2
    free = ~barred & ~np.eye(p, dtype=bool)
    for penalty, precision, has_converged in whole_path(correlations, barred):
        gradient = np.linalg.inv(precision) - correlations
        edges = free & (precision != 0)
        assert has_converged
        assert not precision[barred].any()
        assert gradient.diagonal() == pytest.approx(0, abs=1e-6)
        assert gradient[edges] == pytest.approx(penalty * np.sign(precision[edges]), abs=1e-6)
        assert np.abs(gradient[free]).max() < penalty + 1e-6


@settings(max_examples=60)
@given(
    st.integers(2, 20),
    st.sampled_from([15, 60, 400, 20_000]),
    st.sampled_from([0, 0.5, 2]),
    st.integers(0, 10**6),
)
def test_the_chosen_point_has_the_lowest_ebic_of_the_whole_path(p, n_rows, gamma, seed):
    correlations = nearest_correlations(rating_frame(n_rows, p, seed).corr().to_numpy())
    barred = np.zeros((p, p), bool)
    barred[0, 1] = barred[1, 0] = p > 2 and seed % 2

    def ebic(point):
        fit = np.linalg.slogdet(point.precision)[1] - np.trace(correlations @ point.precision)
        n_edges = np.count_nonzero(np.triu(point.precision, k=1))
        return n_edges * (np.log(n_rows) + 4 * gamma * np.log(p)) - n_rows * fit

    chosen = choose_point(correlations, barred, n_rows, gamma, 0, no_progress)
    best = min(whole_path(correlations, barred), key=ebic)
    assert chosen.penalty == best.penalty
    assert chosen.precision == pytest.approx(best.precision, abs=1e-6)


@pytest.mark.parametrize("kind", ["spearman", "pearson"])
@given(st.integers(4, 40), st.sampled_from([0, 0.1, 0.6]), st.integers(0, 10**6))
def test_pairwise_correlations_are_those_of_pandas(kind, n_rows, share, seed):
    frame, rng = rating_frame(n_rows, 5, seed).astype(float), np.random.default_rng(seed)
    frame["measure"] = rng.normal(size=n_rows)
    frame = frame.mask(rng.random(frame.shape) < share * (np.arange(6) > 1))
    frame = frame.loc[:, frame.nunique() > 1]
    found = correlate(frame.to_numpy(), np.ones(len(frame)), by_rank=kind == "spearman")
    np.testing.assert_allclose(found, frame.corr(kind), atol=1e-9)


@pytest.mark.parametrize("rho", [-0.97, -0.4, 0.0, 0.8])
def test_a_polychoric_correlation_maximises_the_likelihood(rho):
    latent = np.random.default_rng(0).multivariate_normal([0, 0], [[1, rho], [rho, 1]], 400)
    a, b = np.digitize(latent[:, 0], [-1, 0.2]), np.digitize(latent[:, 1], [-0.5, 0.4, 1.1])
    table = pd.crosstab(a, b).to_numpy()
    bounds = [norm.ppf(np.append(0, table.sum(axis).cumsum() / 400)).clip(-8, 8) for axis in (1, 0)]

    def loss(own):
        corners = np.stack(np.meshgrid(*bounds, indexing="ij"), axis=-1)
        below = multivariate_normal([0, 0], [[1, own], [own, 1]]).cdf(corners)
        return -np.sum(table * np.log(np.diff(np.diff(below), axis=0).clip(min=1e-300)))

    values = np.column_stack([a, b]).astype(float)
    found = latent_correlations(values, np.ones(len(values)), np.corrcoef(values.T))[0, 1]
    assert found == pytest.approx(minimize_scalar(loss, bounds=(-0.999, 0.999)).x, abs=1e-3)


def test_the_nearest_correlation_matrix_is_highams():
    nearest = nearest_correlations(np.array([[1.0, 1, 0], [1, 1, 1], [0, 1, 1]]))
    assert nearest[0] == pytest.approx([1, 0.7607, 0.1573], abs=1e-4)
    assert np.linalg.eigvalsh(nearest)[0] > 0


@pytest.mark.parametrize("correlation", ["spearman", "pearson", "polychoric"])
class TestAwkwardData:
    def test_a_constant_item_is_unconnected_and_changes_nothing_else(self, correlation):
        frame = rating_frame()
        network = fit(frame.assign(same=3), correlation=correlation)
        assert "'same'" in warnings_of(network)["no-variance"]
        assert not network.weights["same"].any()
        assert network.edges.equals(fit(frame, correlation=correlation).edges)

    def test_more_items_than_rows_give_a_network_and_a_warning(self, correlation):
        network = fit(rating_frame(12, 20), correlation=correlation)
        assert {"more-items-than-rows", "not-positive-definite"} <= set(warnings_of(network))
        assert np.linalg.eigvalsh(np.eye(20) - network.weights)[0] > 0

    def test_correlations_that_contradict_each_other_are_mended(self, correlation):
        a, b = rating_frame(100, 1)["item1"], rating_frame(100, 1, seed=1)["item1"]
        b = a.where(np.arange(100) % 5 > 0, b)
        parts = {"x": a, "y": b}, {"y": a, "z": b}, {"x": a, "z": 6 - b}
        network = fit(pd.concat(map(pd.DataFrame, parts)), correlation=correlation)
        assert "not-positive-definite" in warnings_of(network)
        assert len(network.edges) == 3

    def test_a_copy_is_named(self, correlation):
        frame = rating_frame()
        network = fit(frame.assign(copy=6 - frame["item2"]), correlation=correlation)
        assert "'item2' with 'copy'" in warnings_of(network)["identical-columns"]
        assert -1 < network.weights.loc["item2", "copy"] < -0.8

    def test_items_that_were_never_asked_together_get_no_edge(self, correlation):
        rng = np.random.default_rng(0)
        cause = rng.normal(size=2000)
        frame = pd.DataFrame({name: cause + rng.normal(0, 0.5, 2000) for name in "ab"})
        frame.loc[:999, "a"] = frame.loc[1000:, "b"] = np.nan
        network = fit(frame.assign(cause=cause), correlation=correlation)
        assert set(warnings_of(network)) - {"dense-network"} == {"pairs-not-observed"}
        assert set(network.edges["target"]) == {"cause"}

    @settings(max_examples=30)
    @given(st.integers(1, 9), st.integers(2, 6), st.sampled_from([0, 0.5]), st.integers(0, 10**6))
    def test_no_resample_can_fail(self, correlation, n_rows, p, share, seed):
        rng = np.random.default_rng(seed)
        values = rng.integers(0, 3, (n_rows, p)) * rng.choice([1, 1, 0.5, 1e200, 1e-200], p)
        values[rng.random(values.shape) < share] = np.nan
        solution = solve(
            NumberRows(values), Design(len(values)), GaussianSettings(correlation=correlation)
        )
        assert np.abs(solution.model.weights).max() < 1


def test_predictability_is_the_variance_that_a_regression_explains():
    frame = rating_frame(5000, 6)
    found = fit(frame, correlation="pearson").nodes["predictability"]
    assert found.to_numpy() == pytest.approx(
        1 - 1 / np.linalg.inv(frame.corr()).diagonal(), abs=0.01
    )


def test_simulated_rows_have_the_networks_edges_and_the_datas_shares():
    frame, rng = rating_frame(), np.random.default_rng(0)
    model = GaussianModel(fit(frame).weights.to_numpy())
    normal = model.sample([], 100_000, rng).values
    found = GaussianModel.of_precision(np.linalg.inv(np.cov(normal.T)))
    assert found.weights == pytest.approx(model.weights, abs=0.015)
    cut = model.sample(NumberRows(frame.to_numpy(float)).margins(), 100_000, rng).values
    for point in range(1, 6):
        assert (cut == point).mean(axis=0) == pytest.approx((frame == point).mean(), abs=0.01)
