"""How work runs: compiled, on threads, or as seeded tasks in any process."""
