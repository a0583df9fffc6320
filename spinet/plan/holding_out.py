"""The columns that say which rows a classifier may be judged on: a cluster, and a time."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import numpy as np

from spinet.core.arrays import Flags, Floats, Integers
from spinet.core.errors import InvalidInputError, counted, quoted
from spinet.core.notices import Notice
from spinet.data.table import Column
from spinet.maths.design import numbered
from spinet.maths.multilabel.folds import forward_splits
from spinet.plan.design import cluster_keys
from spinet.plan.records import names_people, repeating_ids
from spinet.plan.roles import ColumnRoles
from spinet.plan.times import times_of

_FEWEST_GUESSED = 10  # clusters. With fewer, a fold would hold too much of the data.


@dataclass(frozen=True)
class HoldingOut:
    ids: Integers | None = None  # by row: the number of its cluster
    times: Floats | None = None

    def take(self, kept: Flags) -> "HoldingOut":
        return HoldingOut(
            None if self.ids is None else numbered(self.ids[kept]),
            None if self.times is None else self.times[kept],
        )


def plan_holding_out(
    roles: ColumnRoles,
    cluster: str | Literal[False] | None,
    time: str | None,
    features: Collection[str],
) -> HoldingOut:
    """Give those columns their roles. One that is named in `features` is never guessed."""
    times = None if time is None else _times(roles, *roles.assign_named([time], "time", "time"))
    ids = None
    if cluster is not False and (column := _cluster_column(roles, cluster, features)):
        ids = _ids(roles, column)
    if times is not None:
        forward_splits(times, np.arange(len(times)) if ids is None else ids, 1)
    return HoldingOut(ids, times)


def _cluster_column(
    roles: ColumnRoles, named: str | None, features: Collection[str]
) -> Column | None:
    if named is not None:
        return roles.assign_named([named], "cluster", "cluster")[0]
    taken = {roles.table.find(name) for name in features}
    for column in repeating_ids([c for c in roles.undecided() if c not in taken]):
        # An ID with a few values for many rows, such as a product's, is a category to learn from.
        has_few_rows_each = column.n_levels**2 >= column.n_rows
        if column.n_levels >= _FEWEST_GUESSED and (has_few_rows_each or names_people(column)):
            roles.assign([column], "cluster", "It is an ID that repeats.")
            return column
    return None


def _ids(roles: ColumnRoles, column: Column) -> Integers | None:
    if (ids := numbered(cluster_keys(column))) is None:
        return None
    name, n_clusters = quoted(column.name), int(ids.max()) + 1
    if n_clusters < 3:
        raise InvalidInputError(
            f"Name another column, or leave `cluster` out. {name} has only "
            f"{counted(n_clusters, 'value')}, and clusters need 3.",
            "/cluster",
        ).as_case("too-few-clusters", column=column.name)
    message = (
        f"The {len(ids):,} rows belong to {n_clusters:,} values of {name}. Rows with the same one "
        "are held out together."
    )
    roles.notices.append(Notice("clustered", message))
    return ids


def _times(roles: ColumnRoles, column: Column) -> Floats:
    times = times_of(column)
    message = f"The classifier is judged on the newest rows by {quoted(column.name)}."
    if column.n_missing:
        message += f" The {counted(column.n_missing, 'row')} without a time count as the oldest."
    roles.notices.append(Notice("judged-on-newest", message))
    return np.where(np.isnan(times), min(times[~np.isnan(times)], default=0), times)
