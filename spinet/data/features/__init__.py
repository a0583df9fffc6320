"""Columns as numeric features. Each kind has a module, and a place in `registry`."""
