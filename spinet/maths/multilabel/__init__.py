"""Multi-label classification: GKL, the methods that it is compared with, and their metrics."""
