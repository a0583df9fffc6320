"""The `refit` estimator: a search over edges, on the joint pseudolikelihood."""

from spinet.networks.ising.refit.search import refit

__all__ = ["refit"]
