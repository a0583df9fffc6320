"""Load the compiled kernels, or compile them: python -m spinet.networks.ising.warm_up"""

import numpy as np

from spinet.networks.centrality import centralities
from spinet.networks.ising import enumeration, gibbs, inference
from spinet.networks.ising.estimation import estimate
from spinet.networks.ising.model import IsingModel
from spinet.networks.ising.rows import BinaryRows
from spinet.networks.settings import FitSettings


def load_kernels() -> None:
    estimate(BinaryRows.of(np.tri(20, 3, -8)), "abc", FitSettings(method="refit"))
    load_inference_kernels()


def load_inference_kernels() -> None:
    """Those for questions to a network that is known already."""
    model, rng = IsingModel(1 - np.eye(3), np.zeros(3)), np.random.default_rng(0)
    centralities(model.weights)
    for engine in (enumeration, gibbs):
        engine.sample(model, 1, rng)
    inference.predict(model, np.array([[np.nan, 0, 1]]), seed=0)


if __name__ == "__main__":
    load_kernels()
