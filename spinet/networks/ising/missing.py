"""Listwise deletion."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from spinet.core.arrays import Flags
from spinet.core.errors import InvalidInputError, quoted
from spinet.core.notices import MANY_DROPPED, Notice
from spinet.networks.ising.rows import BinaryRows


def drop_incomplete_rows(
    matrix: sparse.csr_array, names: Sequence[str], *, refuse: bool = False
) -> tuple[BinaryRows, Flags, list[Notice]]:
    """From a matrix of 0, 1 and NaN, its complete rows and which they are."""
    n_rows, notices = matrix.shape[0], []
    complete = np.ones(n_rows, bool)
    gaps = np.flatnonzero(np.isnan(matrix.data))
    if len(gaps):
        complete[np.searchsorted(matrix.indptr, gaps, side="right") - 1] = False
        n_dropped = n_rows - int(complete.sum())
        by_column = np.bincount(matrix.indices[gaps])
        worst = ", ".join(
            f"{quoted(names[j])} ({by_column[j]})"
            for j in np.argsort(-by_column, kind="stable")[:5]
            if by_column[j]
        )
        found = f"{n_dropped} of {n_rows} rows have missing values"
        if refuse:
            raise InvalidInputError(
                f'{found}, most of them in {worst}. Set missing to "listwise" to drop those rows.',
                "/missing",
            )
        if n_dropped == n_rows:
            raise InvalidInputError(f"All {found}, most of them in {worst}. Exclude those columns.")
        notices.append(Notice("rows-dropped", f"{found} and were dropped."))
        if n_dropped > MANY_DROPPED * n_rows:
            message = (
                f"Dropping {n_dropped} of {n_rows} rows ({n_dropped / n_rows:.0%}) can bias the "
                f"network. Most values are missing in {worst}. Excluding those keeps more rows."
            )
            notices.append(Notice("many-rows-dropped", message))
    return BinaryRows.of(matrix).take(complete), complete, notices
