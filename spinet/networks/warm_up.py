"""Load the compiled kernels, or compile them: python -m spinet.networks.warm_up"""

import numpy as np

from spinet.networks.centrality import centralities
from spinet.networks.gaussian import estimation as gaussian
from spinet.networks.gaussian.rows import NumberRows
from spinet.networks.ising import gibbs, prediction, sampling
from spinet.networks.ising.estimation import estimate
from spinet.networks.ising.model import IsingModel
from spinet.networks.ising.rows import BinaryRows, GappedRows
from spinet.networks.layout import place_nodes
from spinet.networks.settings import FitSettings


def load_kernels() -> None:
    values, gaps = np.tri(20, 3, -8), np.eye(20, 3)
    estimate(GappedRows(*map(BinaryRows.of, (values, gaps))), "abc", FitSettings(method="refit"))
    gaussian.solve(NumberRows(np.where(gaps, np.nan, values)), FitSettings())
    load_inference_kernels()


def load_inference_kernels() -> None:
    """Those for questions to a network that is known already."""
    model, rng = IsingModel(1 - np.eye(3), np.zeros(3)), np.random.default_rng(0)
    centralities(model.weights)
    place_nodes(model.weights)
    gibbs.sample(model, 1, rng)
    sampling.means(model, rng, sampling.Budget(0))
    prediction.predict(model, np.array([[np.nan, 0, 1]]), seed=0)


if __name__ == "__main__":
    load_kernels()
