"""Analyses that repeat a random draw many times.

Each has a `draw(index, rng, threads)`, whose result depends on nothing else, and a way to sum the
draws up. The caller decides where they run.
"""
