"""The compiled solver of one node's regression: `patterns` < `likelihood` < `newton` < `path`."""
