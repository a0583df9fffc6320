"""How well the other nodes predict each node (Haslbeck and Waldorp 2018)."""

import numpy as np

from spinet.compute.compiled import compiled
from spinet.core.arrays import Array, Floats, blocks
from spinet.maths.design import Design
from spinet.maths.ising.imputation import Filled
from spinet.maths.ising.rows import IsingRows


def predictability(
    rows: IsingRows, design: Design, filled: Filled, regressions: Floats, min_sum: int | None
) -> Floats:
    """The share of a majority guess's errors that each node's regression avoids, on its own rows.

    `regressions` has each node's slopes on the items and the covariates, and its intercept. Only
    real answers are scored. The share is NaN for a node that has one value only.
    """
    p, totals = len(regressions), np.zeros((3, len(regressions)))
    by_predictor = np.ascontiguousarray(regressions.T)
    gaps = rows.gaps
    for block in blocks(len(filled.rows), p, 1 << 20):
        sources = filled.sources[block]
        _count_errors(
            filled.rows.take(block).values(),
            gaps.take(sources).values(),
            design.covariate_basis[sources],
            filled.counts[block],
            by_predictor,
            int(min_sum or 0),
            totals,
        )
    n_ones, n_zeros, n_wrong = totals
    minority = np.minimum(n_ones, n_zeros)
    shares: Floats = 1 - n_wrong / np.where(minority > 0, minority, np.nan)
    return shares


@compiled
def _count_errors(
    rows: Array,
    gaps: Array,
    covariates: Floats,
    counts: Floats,
    by_predictor: Floats,
    min_sum: int,
    totals: Floats,
) -> None:
    """Add each node's ones, zeros and errors. BLAS threads would spin on, and slow the next fit."""
    p = rows.shape[1]
    log_odds, ones = np.empty(p), np.empty(p + 1, np.uint64)
    for i, row in enumerate(rows):
        n_ones = 0
        for k in range(p):
            log_odds[k], ones[n_ones] = by_predictor[-1, k], k
            n_ones += row[k]
        for k in ones[:n_ones]:
            for node in range(p):
                log_odds[node] += by_predictor[k, node]
        for at in range(covariates.shape[1]):
            for node in range(p):
                log_odds[node] += covariates[i, at] * by_predictor[p + at, node]
        for node in range(p):
            is_one = row[node] == 1
            is_forced = is_one and n_ones == min_sum  # by the selection
            count = counts[i] * (not is_forced and not gaps[i, node])
            totals[0, node] += count * is_one
            totals[1, node] += count * (not is_one)
            totals[2, node] += count * (is_one != (log_odds[node] > 0))
