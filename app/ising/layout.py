"""Where to draw each node."""

import networkx as nx
import numpy as np

from app.arrays import Floats
from app.ising.model import IsingModel


def place_nodes(model: IsingModel) -> Floats:
    """A force-directed layout, (p, 2) within -1 and 1. The same network gets the same picture."""
    # The root keeps one huge weight from pulling everything else into a point.
    graph = nx.from_numpy_array(np.sqrt(np.abs(model.weights)))
    positions = nx.spring_layout(graph, seed=0, method="energy")
    return np.array([positions[node] for node in range(model.size)], dtype=float).clip(-1, 1)
