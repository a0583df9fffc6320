"""The `refit` estimator: a search over edges, on the joint pseudolikelihood."""
