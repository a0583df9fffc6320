"""Networks: what all models share, and a folder for each model."""
