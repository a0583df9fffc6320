"""One router for each collection."""
