"""Names for the arrays that cross module borders, and a way to cut them up."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]
Matrix: TypeAlias = Floats | sparse.csr_array


def blocks(n_rows: int, cells_per_row: int, cells: int = 1 << 22) -> list[slice]:
    """Some rows at a time, so that memory does not grow with their number."""
    step = 1 + cells // max(cells_per_row, 1)
    return [slice(start, start + step) for start in range(0, n_rows, step)]
