"""The role of each column, with the reason for it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from spinet.core.errors import listing
from spinet.core.notices import Notice
from spinet.data.table import Column, Table
from spinet.plan.schema import ColumnPlan, Role


class Decision(NamedTuple):
    role: Role
    reason: str


class Exclusion(NamedTuple):
    """A kind of column that is left out by default."""

    decision: Decision
    in_plural: str  # It completes "These columns ...".
    applies_to: Callable[[Column], bool]


class ColumnRoles:
    """The role of each column of a table. The first decision about a column stands."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.notices: list[Notice] = []
        self._decisions: dict[str, Decision] = {}

    def assign(self, columns: Iterable[Column], role: Role, reason: str) -> None:
        for column in columns:
            self._decisions.setdefault(column.name, Decision(role, reason))

    def assign_named(self, names: Iterable[str], field: str, role: Role) -> list[Column]:
        """Give a role to the columns that a field of the request names, and return them."""
        columns = self.table.select(names, f"/{field}")
        self.assign(columns, role, f"It is named in `{field}`.")
        return columns

    def leave_out(self, *exclusions: Exclusion) -> None:
        """Apply each exclusion to the undecided columns, with a notice of those that it takes."""
        for decision, in_plural, applies_to in exclusions:
            if columns := list(filter(applies_to, self.undecided())):
                self.assign(columns, *decision)
                names = [column.name for column in columns]
                message = f"These columns {in_plural}, and were left out: {listing(names, 30)}."
                self.notices.append(Notice("columns-left-out", message).with_values(columns=names))

    def undecided(self) -> list[Column]:
        return [column for column in self.table.columns if column.name not in self._decisions]

    def having(self, role: Role, among: Iterable[Column] | None = None) -> list[Column]:
        columns = self.table.columns if among is None else among
        return [column for column in columns if self.role_of(column) == role]

    def role_of(self, column: Column) -> Role | None:
        decision = self._decisions.get(column.name)
        return decision.role if decision else None

    def describe(self, details: Mapping[str, Mapping[str, Any]]) -> list[ColumnPlan]:
        """`details` has the kind and the coding of the columns that are used, by name."""
        return [
            ColumnPlan(name=name, **self._decisions[name]._asdict(), **details.get(name, {}))
            for name in self.table.names
        ]
