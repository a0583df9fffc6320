"""The rows of two networks, made ready for a comparison: columns by name, and people by ID."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import reduce
from operator import add
from typing import Any

import numpy as np

from spinet.analyses.comparison.coding import are_coded_alike
from spinet.analyses.comparison.schema import UNNAMED
from spinet.core.arrays import Integers
from spinet.core.errors import InvalidInputError, listing, quoted
from spinet.core.notices import Notice, severity_of_dropping
from spinet.data.table import Table, same_data
from spinet.data.table.values import Value
from spinet.maths.design import Design, Draw
from spinet.maths.settings import MIN_ROWS, Settings
from spinet.networks.fitted import FittedNetwork, Origin
from spinet.networks.models.base import Rows
from spinet.networks.text.sample import as_words


@dataclass(frozen=True)
class Groups:
    """The rows of all groups, one group below the other."""

    rows: Rows
    design: Design
    labels: Integers  # by row: its group, numbered from 0
    settings: Settings
    notices: list[Notice]

    @staticmethod
    def of(
        parts: Sequence[Rows], design: Design, settings: Settings, notices: list[Notice]
    ) -> "Groups":
        labels = np.repeat(np.arange(len(parts)), list(map(len, parts)))
        return Groups(reduce(add, parts), design, labels, settings, notices)

    def members(self, group: int) -> Draw:
        rows = np.flatnonzero(self.labels == group)
        return Draw(rows, self.design.take(rows))


def _origins(a: FittedNetwork, b: FittedNetwork) -> tuple[Origin, Origin]:
    return (
        a.require_origin("A comparison", "/network_a"),
        b.require_origin("A comparison", "/network_b"),
    )


def independent_groups(a: FittedNetwork, b: FittedNetwork) -> Groups:
    first, second = _origins(a, b)
    notices = []
    shared = len(np.intersect1d(first.row_numbers(), second.row_numbers()))
    if shared and same_data(first, second):
        message = (
            f"{shared} rows are in both networks, so the groups are not independent and the "
            "p-values are too high. Select groups that share no rows."
        )
        notices.append(Notice("groups-overlap", message, "warning"))
    parts = first.rows, _in_order_of(a, b, second)
    design = Design(len(first.rows) + len(second.rows))
    return Groups.of(parts, design, _one_setting(first, second), notices)


def paired_groups(a: FittedNetwork, b: FittedNetwork, column: str) -> Groups:
    first, second = _origins(a, b)
    assert a.table  # each has an origin, and the analysis asked for its dataset
    assert b.table
    in_a, in_b = _rows_by_id(first, a.table, column), _rows_by_id(second, b.table, column)
    people = [person for person in in_a if person in in_b]
    if len(people) < MIN_ROWS:
        raise InvalidInputError(
            f"Only {len(people)} values of {quoted(column)} occur in both groups, and a network "
            f"needs {MIN_ROWS} rows. One has {listing(list(in_a), 3)}, and the other "
            f"{listing(list(in_b), 3)}. Name the column that holds each person's ID in both.",
            "/pair_by",
        )
    notices = []
    n_alone = len(first.rows) - len(people), len(second.rows) - len(people)
    if any(n_alone):
        message = (
            f"{n_alone[0]} rows of the first group and {n_alone[1]} of the second have no partner, "
            f"and were dropped. Both networks were estimated again, from the {len(people)} pairs."
        )
        severity = severity_of_dropping(sum(n_alone), len(first.rows) + len(second.rows))
        notices.append(Notice("unpaired-rows-dropped", message, severity))
    parts = (
        first.rows.take(np.array([in_a[person] for person in people])),
        _in_order_of(a, b, second).take(np.array([in_b[person] for person in people])),
    )
    design = Design(2 * len(people), clusters=np.tile(np.arange(len(people)), 2))
    return Groups.of(parts, design, _one_setting(first, second), notices)


def require_one_coding(a: FittedNetwork, b: FittedNetwork) -> None:
    """Refuse two networks that code an item differently."""
    others = {node.id: node for node in b.nodes}
    if unlike := [node.id for node in a.nodes if not are_coded_alike(node, others[node.id])]:
        raise InvalidInputError(
            f"The two networks code {listing(unlike)} differently, which alone can make them "
            "differ. Estimate one network from all rows and compare it by a column, or give both "
            "the same `recode` for those items, with a fixed cut-off in place of a median.",
            "/network_b",
        ).as_case("networks-unlike")


def names_of(a: FittedNetwork, b: FittedNetwork) -> tuple[str, str]:
    """Use the networks' names, or else name them by what sets their rows apart."""
    first, second = (network.graph.settings.get("where", {}) for network in (a, b))
    name_a = a.name or name_of_rows({k: v for k, v in first.items() if second.get(k) != v})
    name_b = b.name or name_of_rows({k: v for k, v in second.items() if first.get(k) != v})
    return (name_a, name_b) if name_a and name_b and name_a != name_b else UNNAMED


def name_of_rows(where: Mapping[str, Any]) -> str:
    return ", ".join(
        f"{column} {'' if isinstance(given, dict) else '= '}{as_words(given)}"
        for column, given in where.items()
    )


def _in_order_of(a: FittedNetwork, b: FittedNetwork, origin: Origin) -> Rows:
    if unshared := sorted(set(a.names) ^ set(b.names)):
        raise InvalidInputError(
            f"Only one of the networks has {listing(unshared)}. Estimate both from the same "
            "`columns`.",
            "/network_b",
        ).as_case("networks-unlike")
    return origin.rows.with_columns(b.positions(a.names, "/network_b"))


def _one_setting(a: Origin, b: Origin) -> Settings:
    first, second = _effective(a.settings), _effective(b.settings)
    if first.get("calibrated", False) != second.get("calibrated", False):
        message = "Only one of the networks is calibrated. Calibrate both, or neither."
        raise InvalidInputError(message, "/network_b")
    for name, value in first.items():  # The method comes first, so the others are shared.
        if (value or 0) != (second[name] or 0):
            raise InvalidInputError(
                f"The networks were estimated with different values of {name}: {quoted(value)} and "
                f"{quoted(second[name])}. Estimate both with the same settings.",
                "/network_b",
            )
    return a.settings


def _effective(settings: Settings) -> dict[str, Any]:
    """The settings that shape an estimate, once its rows are known to be complete."""
    missing = "listwise" if settings.missing == "error" else settings.missing
    return asdict(settings) | {"missing": missing, "seed": None}


def _rows_by_id(origin: Origin, table: Table, name: str) -> dict[Value, int]:
    (column,) = table.select([name], "/pair_by")
    values = column.values()
    ids = [values[row] for row in origin.row_numbers()]
    if repeated := [key for key, count in Counter(ids).items() if count > 1 and key is not None]:
        raise InvalidInputError(
            f"{quoted(column.name)} holds {listing(repeated)} more than once in one group. Name a "
            "column that tells people apart, and select each occasion with `where`.",
            "/pair_by",
        ).as_case("repeated-ids", column=column.name)
    return {key: row for row, key in enumerate(ids) if key is not None}
