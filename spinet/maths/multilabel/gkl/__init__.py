"""Ensembles of label-powerset members: GKL (Lo, Lin and Wang), and its special cases."""
