"""How well the other nodes predict each node (Haslbeck and Waldorp 2018)."""

import numpy as np

from spinet.compute.compiled import compiled
from spinet.core.arrays import Array, Floats
from spinet.maths.ising.rows import BinaryRows, IsingRows


def predictability(
    rows: IsingRows, filled: BinaryRows, slopes: Floats, intercepts: Floats, min_sum: int | None
) -> Floats:
    """The share of a majority guess's errors that each node's regression avoids, on its own rows.

    Only real answers are scored. It is NaN for a node that has one value only.
    """
    counts = np.zeros((3, len(slopes)))
    by_predictor, intercepts = np.ascontiguousarray(slopes.T), np.ascontiguousarray(intercepts)
    gaps = np.tile(_gap_bits(rows), (len(filled) // len(rows), 1))
    for block, block_gaps in zip(
        filled.blocks(), BinaryRows(gaps, len(slopes)).blocks(), strict=True
    ):
        _count_errors(block, block_gaps, by_predictor, intercepts, int(min_sum or 0), counts)
    n_rows, n_ones, n_wrong = counts
    minority = np.minimum(n_ones, n_rows - n_ones)
    shares: Floats = 1 - n_wrong / np.where(minority > 0, minority, np.nan)
    return shares


def _gap_bits(rows: IsingRows) -> Array:
    return np.zeros_like(rows.bits) if isinstance(rows, BinaryRows) else rows.gaps.bits


@compiled
def _count_errors(
    rows: Array, gaps: Array, by_predictor: Floats, intercepts: Floats, min_sum: int, counts: Floats
) -> None:
    """Add each node's rows, ones and errors. BLAS threads would spin on, and slow the next fit."""
    p = len(intercepts)
    log_odds, ones = np.empty(p), np.empty(p + 1, np.uint64)
    for i, row in enumerate(rows):
        n_ones = 0
        for k in range(p):
            log_odds[k], ones[n_ones] = intercepts[k], k
            n_ones += row[k]
        for k in ones[:n_ones]:
            for node in range(p):
                log_odds[node] += by_predictor[k, node]
        for node in range(p):
            is_one = row[node] == 1
            is_forced = is_one and n_ones == min_sum  # by the selection
            is_free = not is_forced and not gaps[i, node]
            counts[0, node] += is_free
            counts[1, node] += is_free & is_one
            counts[2, node] += is_free & (is_one != (log_odds[node] > 0))
