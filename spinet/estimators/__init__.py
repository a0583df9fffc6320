"""The methods as scikit-learn estimators, for pipelines and model selection."""
