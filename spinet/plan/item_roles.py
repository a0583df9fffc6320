"""Which columns of a table are a network's items, and which describe its design."""

from collections.abc import Sequence
from typing import NamedTuple

from spinet.core.arrays import Flags
from spinet.core.errors import listing, quoted
from spinet.core.notices import Notice
from spinet.data.table import Column, Table
from spinet.plan import records
from spinet.plan.batteries import Battery, find_batteries
from spinet.plan.coding import as_json
from spinet.plan.design import DesignColumns, people_of
from spinet.plan.fields import ItemFields
from spinet.plan.roles import ColumnRoles, Decision, Exclusion
from spinet.plan.schema import Role
from spinet.plan.tools import tool_columns


class ItemRoles(NamedTuple):
    roles: ColumnRoles
    items: list[Column]
    batteries: list[Battery]
    design: DesignColumns


class Naming(NamedTuple):
    """The columns that the request calls for, beyond those in the plan's own fields."""

    nodes: list[str] | None  # from `columns` or `labels`
    tags: Sequence[Column]
    grouped: Sequence[str]


def assign_roles(
    table: Table, selected: Flags, fields: ItemFields, naming: Naming, *, takes_numbers: bool
) -> ItemRoles:
    """Roles and scales come from all rows, so that any two selections get the same ones."""
    roles = ColumnRoles(table)
    roles.assign_named(fields.where or {}, "where", "filter")
    design, ids = _assign_design(roles, fields, naming.nodes or [])
    roles.assign_named(fields.time_columns, "time", "time")
    roles.assign_named(fields.exclude or [], "exclude", "unused")
    roles.assign(naming.tags, "label", "Each of its tags becomes a column.")

    if naming.nodes is not None:
        field = "labels" if fields.labels else "columns"
        items = roles.having("item", roles.assign_named(naming.nodes, field, "item"))
        _name_unused_weights(
            roles, design, list(filter(records.is_survey_weight, roles.undecided()))
        )
        roles.assign(roles.undecided(), "unused", f"It is not named in `{field}`.")
        return ItemRoles(roles, items, find_batteries(items), design)

    roles.assign_named(filter(table.find, fields.recode or {}), "recode", "item")
    roles.assign_named(fields.kinds or {}, "kinds", "item")
    _leave_out_records(roles, selected, ids, design.cluster, takes_numbers=takes_numbers)
    _name_unused_weights(roles, design, roles.having("weight"))
    roles.assign_named(naming.grouped, "groups", "item")
    answers = [column for column in table.columns if roles.role_of(column) in (None, "item")]
    batteries = find_batteries(answers)
    on_scales = [column for battery in batteries for column in battery.columns]
    if fields.exclude is None and 2 * len(on_scales) >= len(answers):
        roles.assign(on_scales, "item", "It shares its answer scale with other items.")
        _leave_out_others(roles)
    roles.assign(roles.undecided(), "item", "It holds answers.")
    return ItemRoles(roles, roles.having("item"), batteries, design)


def _assign_design(
    roles: ColumnRoles, fields: ItemFields, nodes: Sequence[str]
) -> tuple[DesignColumns, list[Column]]:
    """Return the design's columns, and all IDs that repeat."""

    def one(name: str | bool | None, field: str, role: Role) -> Column | None:
        return roles.assign_named([name], field, role)[0] if isinstance(name, str) else None

    cluster = one(fields.cluster, "cluster", "cluster")
    weight = one(fields.sample_weight, "sample_weight", "weight")
    covariates = roles.assign_named(fields.covariates or [], "covariates", "covariate")
    named = [*nodes, *(fields.recode or {}), *(fields.kinds or {}), *fields.time_columns]
    taken = {weight, *covariates, *map(roles.table.find, named)}
    ids = records.repeating_ids([column for column in roles.table.columns if column not in taken])
    if ids and fields.cluster is None:
        cluster = ids[0]
        roles.assign([cluster], "cluster", "It is an ID that repeats, so its rows belong together.")
    return DesignColumns(cluster, weight, covariates), ids


def _leave_out_records(
    roles: ColumnRoles,
    selected: Flags,
    ids: list[Column],
    cluster: Column | None,
    *,
    takes_numbers: bool,
) -> None:
    n_selected = int(selected.sum())
    # Where items may be measures, a column is no ID just because all of its numbers differ.
    unique_ids = records.IDS if takes_numbers else records.UNIQUE_VALUES

    def is_id(column: Column) -> bool:
        return column in ids or records.names_people(column) or unique_ids.applies_to(column)

    def is_empty(column: Column) -> bool:
        return column.n_missing >= n_selected and int(selected[column.gaps].sum()) == n_selected

    roles.leave_out(
        records.EMPTY._replace(applies_to=is_empty),
        records.DATES,
        unique_ids._replace(applies_to=is_id),
        records.COMMENTS,
        tool_columns(roles.table),
        records.WEIGHTS,
        records.SAMPLING_UNITS,
    )
    if person := cluster or next(iter(ids), None):
        people = people_of(person)
        decision = Decision("time", f"It counts the occasions within {quoted(person.name)}.")
        roles.leave_out(
            Exclusion(decision, "count time", lambda column: records.counts_time(column, people))
        )


def _leave_out_others(roles: ColumnRoles) -> None:
    if not (others := roles.undecided()):
        return
    roles.assign(others, "unused", "It is on none of the items' answer scales.")
    names = [column.name for column in others]
    message = (
        f"These columns are on none of the items' answer scales, and were left out: "
        f'{listing(names, 30)}. To make them nodes, give "exclude": [], or name the nodes in '
        "`columns`. To adjust for them, name them in `covariates`."
    )
    roles.notices.append(Notice("not-in-battery", message, "warning").with_values(columns=names))


def _name_unused_weights(roles: ColumnRoles, design: DesignColumns, found: list[Column]) -> None:
    """Whether to weight, and by which of several weights, depends on the research question."""
    if found and not design.weight:
        name = found[0].name
        message = (
            f"The network describes this sample, as no weights were applied. For the population "
            f'that it was drawn from, give "sample_weight": {as_json(name)}.'
        )
        roles.notices.append(
            Notice("weights-not-applied", message, "warning").with_values(column=name)
        )
