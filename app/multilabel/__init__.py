"""Multi-label classification with a Generalized k-Labelset ensemble (Lo, Lin and Wang)."""
