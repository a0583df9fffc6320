"""What Spinet stores and computes: each kind's request, its work and its result."""
