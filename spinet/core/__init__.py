"""The vocabulary of all layers: errors, notices, limits, requests and operations."""
