"""What any network says about missing answers."""

from collections.abc import Sequence

import numpy as np

from spinet.core.arrays import Flags, Integers
from spinet.core.errors import InvalidInputError, listing, quoted
from spinet.core.notices import MANY_DROPPED, Notice


def listwise_notices(
    names: Sequence[str], complete: Flags, n_gaps: Integers, *, refuse: bool, better: str
) -> list[Notice]:
    """`n_gaps` is by column. `better` is the value of `missing` that uses every row."""
    n_rows, n_dropped = len(complete), int(np.sum(~complete))
    if not n_dropped:
        return []
    found, worst = f"{n_dropped} of {n_rows} rows have missing values", _worst(names, n_gaps)
    cure = f'Set missing to "{better}" to use every row'
    if refuse:
        message = f'{found}, most of them in {worst}. {cure}, or to "listwise" to drop those rows.'
        raise InvalidInputError(message, "/missing").as_case("no-complete-rows")
    if n_dropped == n_rows:
        message = f"All {found}, most of them in {worst}. {cure}, or exclude those columns."
        raise InvalidInputError(message).as_case("no-complete-rows")
    notices = [Notice("rows-dropped", f"{found} and were dropped.")]
    if n_dropped > MANY_DROPPED * n_rows:
        message = (
            f"Dropping {n_dropped} of {n_rows} rows ({n_dropped / n_rows:.0%}) can bias the "
            f"network. Most values are missing in {worst}. {cure}."
        )
        notices.append(
            Notice("many-rows-dropped", message).with_values(
                n_dropped=n_dropped, n_rows=n_rows, missing=better
            )
        )
    return notices


def count_gaps(names: Sequence[str], n_rows: int, n_gaps: Integers) -> str:
    total, n_cells = int(n_gaps.sum()), n_rows * len(names)
    return (
        f"{total:,} of {n_cells:,} answers ({total / n_cells:.1%}) are missing, most of them in "
        f"{_worst(names, n_gaps)}."
    )


def unshared_pairs(names: Sequence[str], unshared: Flags, usable: Flags) -> list[Notice]:
    found = np.argwhere(np.triu(unshared & np.outer(usable, usable), k=1))
    message = (
        "These pairs were never answered together, or one item never varies where both were, so "
        "the data cannot tell whether they have an edge, and they got none: "
        f"{listing([(str(names[j]), str(names[k])) for j, k in found], most=30)}."
    )
    return [Notice("pairs-not-observed", message, "warning")] if len(found) else []


def _worst(names: Sequence[str], n_gaps: Integers) -> str:
    worst = np.argsort(-n_gaps, kind="stable")[:5]
    return ", ".join(f"{quoted(names[j])} ({n_gaps[j]})" for j in worst if n_gaps[j])
