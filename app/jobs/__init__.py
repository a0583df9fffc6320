"""Thin adapters from a job to the library, and from the library's results to stored objects."""
