"""Which row of a person comes one step before which, for a lagged network."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from spinet.core.arrays import Flags, Floats, Integers
from spinet.core.errors import InvalidInputError, counted, listing, quoted
from spinet.core.notices import Notice
from spinet.data.table import Column
from spinet.plan.design import cluster_keys
from spinet.plan.records import words_of
from spinet.plan.times import times_of

_MOSTLY = 0.75  # of the gaps between times are one step, if they are evenly spaced
_NEARLY_ALL = 0.95  # A few rows may repeat a time by mistake.
_MOST_REPEATS = 10
_OUTER = {"day": 0, "date": 0, "week": -1, "wave": -2, "burst": -2}


class Lags(NamedTuple):
    """Pairs of rows of the table, in the order of the later ones."""

    earlier: Integers
    later: Integers
    notices: list[Notice]


def find_time(candidates: Sequence[Column], person: Column) -> list[Column]:
    """Choose the columns that tell a person's rows apart. A day and a beep come before a count."""

    def tells_apart(columns: Sequence[Column]) -> bool:
        keys = np.column_stack([cluster_keys(column) for column in (person, *columns)])
        return len(np.unique(keys, axis=0)) >= _NEARLY_ALL * len(keys)

    alone = [column for column in candidates if tells_apart([column])]
    parts = [column for column in candidates if column not in alone]
    parts.sort(key=lambda column: (_OUTER.get(words_of(column).split(" ")[0], 1), -column.n_levels))
    if pair := next(filter(tells_apart, combinations(parts, 2)), None):
        return list(pair)
    return sorted(alone, key=lambda column: column.n_levels)[:1] or parts[:2]


def pair_rows(person: Column, time: Sequence[Column], kept: Flags, lines: Integers) -> Lags:
    """Pair each kept row with the person's next. The last time must rise by one step."""
    times = np.column_stack([times_of(column) for column in time])
    rows = np.flatnonzero(~np.isnan(times).any(axis=1))
    keys = np.column_stack([cluster_keys(person), times])[rows]
    order = np.lexsort([~kept[rows], *keys.T[::-1]])
    rows, keys = rows[order], keys[order]
    repeats = np.append(False, (keys[1:] == keys[:-1]).all(axis=1))[: len(rows)]
    if (clashes := np.flatnonzero(repeats & kept[rows])).size:
        _refuse_repeats(
            np.column_stack([lines[rows[clashes - 1]], lines[rows[clashes]]]), [person, *time]
        )

    # Rows that do not count still show how far apart the others are.
    rows, keys = rows[~repeats], keys[~repeats]
    follows = (keys[1:, :-1] == keys[:-1, :-1]).all(axis=1)
    is_next, notices = _are_steps(keys[:, -1], follows, time[-1].name)
    is_next &= kept[rows[:-1]] & kept[rows[1:]]
    earlier, later = rows[:-1][is_next], rows[1:][is_next]
    n_alone = int(kept.sum()) - len(np.union1d(earlier, later))
    message = (
        f"{counted(len(later), 'pair')} of rows follow each other by one step of "
        f"{listing([column.name for column in time])}. {counted(n_alone, 'row')} had no partner."
    )
    order = np.argsort(later)
    return Lags(earlier[order], later[order], [*notices, Notice("paired-rows", message)])


def _refuse_repeats(lines: Integers, columns: Sequence[Column]) -> None:
    pairs = [f"{first} and {second}" for first, second in lines[:_MOST_REPEATS].tolist()]
    more = f", and so do {len(lines) - len(pairs):,} more pairs" if len(lines) > len(pairs) else ""
    raise InvalidInputError(
        f"Lines {'; '.join(pairs)} have the same {listing([column.name for column in columns])}"
        f"{more}. Remove one line of each pair, or list a further column in `time`.",
        "/time",
    ).as_case("time-repeats", lines=pairs, n_pairs=len(lines))


def _are_steps(times: Floats, follows: Flags, name: str) -> tuple[Flags, list[Notice]]:
    """Flag the sorted rows that the next one follows by one step."""
    if not follows.any():
        return follows, []
    gaps, distinct = np.diff(times).round(9), np.unique(times)
    sizes, counts = np.unique(gaps[follows], return_counts=True)
    spacing = np.diff(distinct).round(9)
    if np.mean(spacing == sizes[0]) >= _MOSTLY and counts[0] >= counts.max() / 2:
        return follows & (gaps == sizes[0]), []
    if counts.max() >= _MOSTLY * counts.sum() and len(distinct) > 3:
        return follows & (gaps == sizes[counts.argmax()]), []
    message = f"The times in {quoted(name)} are not evenly spaced, so only their order counts."
    longest_run = np.diff(np.flatnonzero(np.r_[True, ~follows, True])).max()
    if len(distinct) <= 2 * longest_run:  # People share these times, so a missed one shows.
        follows = follows & (np.diff(distinct.searchsorted(times)) == 1)
    return follows, [Notice("times-ranked", message, "warning").with_values(column=name)]
