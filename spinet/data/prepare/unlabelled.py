"""Rows with no label, which may have none or may never have been looked at."""

from dataclasses import replace

from spinet.core.arrays import Flags
from spinet.core.errors import InvalidInputError
from spinet.core.notices import Notice
from spinet.data.prepare.labels import Labels

_MANY = 0.15


def warning_of_unlabelled(labels: Labels) -> Labels:
    """With one label alone, the rows without it are simply the other class."""
    n_rows, n_bare = len(labels.present), int((~labels.present.any(axis=1)).sum())
    if len(labels.names) == 1 or n_bare <= _MANY * n_rows:
        return labels
    message = (
        f"{n_bare:,} of {n_rows:,} rows have no label, and teach that such rows get none. If they "
        'were never labelled, leave them out with "unlabelled": "drop".'
    )
    return replace(
        labels,
        notices=[
            *labels.notices,
            Notice("many-unlabelled", message, "warning").with_values(
                n_unlabelled=n_bare, n_rows=n_rows
            ),
        ],
    )


def dropping_unlabelled(labels: Labels) -> Labels:
    has_one = labels.present.sum(axis=1) > 0
    if has_one.all():
        return labels
    if not has_one.any():
        raise InvalidInputError(
            "No row has a label. Name other columns in `labels`.", "/labels"
        ).as_case("no-labelled-rows")
    known = labels.known.copy()
    known[labels.known] = has_one
    notices = notices_after_dropping(labels.notices, has_one)
    return replace(labels, known=known, present=labels.present[has_one], notices=notices)


def notices_after_dropping(notices: list[Notice], has_one: Flags) -> list[Notice]:
    if has_one.all():
        return notices
    message = f"{(~has_one).sum():,} of {len(has_one):,} rows have no label, and were dropped."
    still_true = [notice for notice in notices if notice.code != "many-unlabelled"]
    return [*still_true, Notice("unlabelled-dropped", message)]
