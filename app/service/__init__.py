"""The use cases. Every transaction begins and ends in this layer."""
