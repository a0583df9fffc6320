"""From a matrix of 0, 1 and NaN to rows: without the incomplete ones, or with their gaps marked."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from spinet.core.notices import Notice
from spinet.networks.gaps import count_gaps, listwise_notices
from spinet.networks.ising.rows import BinaryRows, GappedRows, IsingRows
from spinet.networks.model import CodedRows


def rows_of(matrix: sparse.csr_array, names: Sequence[str], missing: str) -> CodedRows[IsingRows]:
    n_rows, is_gap = matrix.shape[0], np.isnan(matrix.data)
    ones, kept = BinaryRows.of(matrix), np.ones(n_rows, bool)
    n_gaps = np.bincount(matrix.indices[is_gap], minlength=len(names))
    if missing == "impute":
        gaps = sparse.csr_array((is_gap, matrix.indices, matrix.indptr), shape=matrix.shape)
        message = (
            f"{count_gaps(names, n_rows, n_gaps)} They were imputed, which assumes that they are "
            "missing at random, given the other answers."
        )
        notices = [Notice("imputed", message)] if is_gap.any() else []
        return CodedRows(GappedRows(ones, BinaryRows.of(gaps)), kept, notices, int(n_gaps.sum()))
    kept[np.searchsorted(matrix.indptr, np.flatnonzero(is_gap), side="right") - 1] = False
    notices = listwise_notices(names, kept, n_gaps, refuse=missing == "error", better="impute")
    return CodedRows(ones.take(kept), kept, notices)
