"""Spinet: networks and multi-label classifiers from yes/no data."""
