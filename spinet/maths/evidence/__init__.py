"""How sure each edge is: a spike and a slab on a quadratic form of the pseudolikelihood."""
