"""The corner of a small symmetric matrix, four rows at a time.

With so few columns a loop's start and remainder cost more than its work. So loops run on to a whole
number of vectors: arrays must be `padded`, and what lies beyond `size` is junk.
"""

from spinet.compute.compiled import inlined, inner
from spinet.core.arrays import Floats

_LANES = 8


@inlined
def padded(size: int) -> int:
    return (size + _LANES - 1) // _LANES * _LANES


@inlined
def _four(vector: Floats, first: int, size: int) -> tuple[float, float, float, float]:
    return (
        vector[first],
        vector[first + 1] if first + 1 < size else 0.0,
        vector[first + 2] if first + 2 < size else 0.0,
        vector[first + 3] if first + 3 < size else 0.0,
    )


@inner
def multiply(matrix: Floats, vector: Floats, size: int, out: Floats) -> None:
    width, last = padded(size), size - 1
    out[:width] = 0.0
    for first in range(0, size, 4):
        a, b, c, d = _four(vector, first, size)
        row_a, row_b = matrix[first], matrix[min(first + 1, last)]
        row_c, row_d = matrix[min(first + 2, last)], matrix[min(first + 3, last)]
        for k in range(width):
            out[k] += (a * row_a[k] + b * row_b[k]) + (c * row_c[k] + d * row_d[k])


@inner
def add_outer(matrix: Floats, vector: Floats, size: int, scale: float) -> None:
    """Add scale * vector * vector'. This clears the vector's junk, which would otherwise grow."""
    width = padded(size)
    vector[size:width] = 0.0
    for first in range(0, size, 4):
        a, b, c, d = _four(vector, first, size)
        row_a, row_b, row_c, row_d = (
            matrix[first],
            matrix[first + 1],
            matrix[first + 2],
            matrix[first + 3],
        )
        for k in range(width):
            scaled = scale * vector[k]
            row_a[k] += a * scaled
            row_b[k] += b * scaled
            row_c[k] += c * scaled
            row_d[k] += d * scaled
