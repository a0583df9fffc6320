"""The methods of the GKL paper's comparison that are no ensembles."""
