"""Classifiers as users see them: requests, results, predictions and evaluations."""
