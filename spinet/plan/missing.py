"""Which rows a network uses, given their missing answers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spinet.core.arrays import Flags, Integers
from spinet.core.errors import InvalidInputError, quoted
from spinet.core.notices import MANY_DROPPED, Notice
from spinet.maths.settings import Missing
from spinet.plan.coding import CodedColumn


class KeptRows(NamedTuple):
    kept: Flags
    n_missing: int  # The missing answers in the rows that were kept.
    n_discarded: int  # The dropped rows that were complete until an answer was discarded.
    notices: list[Notice]


def keep_rows(items: Sequence[CodedColumn], missing: Missing, with_gaps: Missing) -> KeptRows:
    """Apply the request's `missing`. `with_gaps` is the value of it that would use every row."""
    n_rows, names = items[0].values.n_rows, [item.name for item in items]
    gaps = [item.values.gaps for item in items]
    n_gaps, complete = np.array(list(map(len, gaps))), np.ones(n_rows, bool)
    if not n_gaps.any():
        return KeptRows(complete, 0, 0, [])
    if missing == with_gaps:
        notice = _gaps_notice(names, n_gaps, n_rows, missing)
        return KeptRows(complete, int(n_gaps.sum()), 0, [notice])

    complete[np.concatenate(gaps)] = False
    notices = _listwise_notices(complete, _worst(names, n_gaps), missing, with_gaps)
    if n_discarded := int(np.sum(~complete & ~_has_blank(items))):
        message = (
            f"{n_discarded} of the dropped rows were complete, but had an answer that the coding "
            "does not list."
        )
        notices.append(Notice("answers-discarded", message))
    return KeptRows(complete, 0, n_discarded, notices)


def _gaps_notice(names: Sequence[str], n_gaps: Integers, n_rows: int, missing: Missing) -> Notice:
    total, n_cells = int(n_gaps.sum()), n_rows * len(names)
    found = (
        f"{total:,} of {n_cells:,} answers ({total / n_cells:.1%}) are missing, most of them "
        f"in {_worst(names, n_gaps)}."
    )
    if missing == "pairwise":
        return Notice(
            "pairwise", f"{found} Each correlation uses the rows that answer both of its items."
        )
    return Notice(
        "imputed",
        f"{found} They were imputed, which assumes that they are missing at random, given the "
        "other answers.",
    )


def _listwise_notices(
    complete: Flags, worst: str, missing: Missing, with_gaps: Missing
) -> list[Notice]:
    n_rows, n_dropped = len(complete), int(np.sum(~complete))
    found = f"{n_dropped} of {n_rows} rows have missing values"
    cure = f'Set missing to "{with_gaps}" to use every row'
    if missing == "error":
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
            Notice("many-rows-dropped", message, "warning").with_values(
                n_dropped=n_dropped, n_rows=n_rows, missing=with_gaps
            )
        )
    return notices


def _has_blank(items: Sequence[CodedColumn]) -> Flags:
    """Flag the rows in which an item is missing because it was not answered."""
    has_blank = np.zeros(items[0].values.n_rows, bool)
    for item in items:
        has_blank[np.intersect1d(item.answers.gaps, item.values.gaps, assume_unique=True)] = True
    return has_blank


def _worst(names: Sequence[str], n_gaps: Integers) -> str:
    worst = np.argsort(-n_gaps, kind="stable")[:5]
    return ", ".join(f"{quoted(names[j])} ({n_gaps[j]})" for j in worst if n_gaps[j])
