"""The `refit` estimator: a search over edges, on the joint pseudolikelihood."""

from app.ising.refit.search import refit

__all__ = ["refit"]
