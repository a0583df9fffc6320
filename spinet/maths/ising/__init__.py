"""Ising networks: eLasso estimation, and inference in the fitted model."""
