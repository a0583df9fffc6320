"""The columns that a call excludes stay on this computer."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from spinet.classifiers.fitting import PLAN_CLASSIFIER
from spinet.core.errors import SpinetError, quoted
from spinet.core.limits import NO_LIMITS
from spinet.core.operation import Context, Operation
from spinet.core.schema import Request
from spinet.data.source import Source
from spinet.data.table import Column, Table
from spinet.data.table.packing import dump_table
from spinet.networks.fitting import PLAN_NETWORK
from spinet.plan.schema import PlanView


class Withheld(NamedTuple):
    """A table, and the names of the columns that the server gets as empty ones."""

    table: Table
    names: frozenset[str]
    steps: tuple[tuple[Operation[Any, Any], Request], ...] = ()  # that made a network from it

    @staticmethod
    def of(source: Source, request: Request) -> "Withheld | None":
        """A column is sent after all if the result depends on it, as on an ID that repeats."""
        if not (excluded := getattr(request, "exclude", None)):
            return None
        table = source.read(NO_LIMITS)
        names = [column.name for column in table.select(excluded, "/exclude")]
        plan = _outline(table, request, names)

        def is_idle(some: Collection[str]) -> bool:
            return _outline(_emptied(table, some), request, names) == plan

        idle = names if is_idle(names) else [name for name in names if is_idle([name])]
        return Withheld(table, frozenset(idle)) if idle else None

    def as_source(self) -> Source:
        return Source(dump_table(_emptied(self.table, self.names)))

    def wanted_by(self, request: Request) -> set[str]:
        """Find those of the columns that a comparison names."""
        named = filter(None, (getattr(request, field, None) for field in ("by", "pair_by")))
        return {column.name for column in filter(None, map(self.table.find, named))} & self.names


def _emptied(table: Table, names: Collection[str]) -> Table:
    blank = Column.from_cells("", np.full(table.n_rows, np.nan))
    columns = [replace(blank, name=c.name) if c.name in names else c for c in table.columns]
    # The reader's notices about a column can quote its cells.
    notices = [n for n in table.notices if not any(quoted(name) in n.message for name in names)]
    return replace(table, columns=columns, notices=notices)


def _outline(table: Table, request: Request, excluded: Collection[str]) -> object:
    """What the plan decides, but for the excluded columns themselves. None if it refuses."""
    planning: Operation[Any, Any] = (
        PLAN_NETWORK if isinstance(request, PLAN_NETWORK.request) else PLAN_CLASSIFIER
    )
    fields = request.model_dump(include=set(planning.request.model_fields), exclude_unset=True)
    try:
        plan = planning.run(planning.request(**fields), Context(NO_LIMITS), dataset=table)
    except SpinetError:
        return None
    assert isinstance(plan, PlanView)
    return plan.n_rows, [c for c in plan.columns if c.name not in excluded or c.role == "cluster"]
