"""Gaussian networks of ratings and numbers, as qgraph's EBICglasso estimates them."""
