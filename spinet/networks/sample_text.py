"""The sentences of a methods paragraph that say which rows were used, and how they were coded."""

from collections.abc import Iterator
from typing import Any

from spinet.data.prepare.where import Range
from spinet.networks.view import GraphView


def describe_sample(graph: GraphView) -> Iterator[str]:
    for condition in selection_of(graph):
        yield f"Only rows in which {condition} were used."
    for column, rule in graph.settings.get("recode", {}).items():
        items = "Items were" if column == "*" else f"{column} was"
        if "order" in rule:
            yield f"{items} scored in the order {', '.join(map(_either, rule['order']))}."
        else:
            yield f"{items} coded 1 for {_ones(rule)}."
    if graph.n_rows_dropped:
        yield f"Listwise deletion removed {graph.n_rows_dropped:,} further, incomplete rows."


def selection_of(graph: GraphView) -> list[str]:
    where = graph.settings.get("where", {})
    return [f"{column} was {_condition(given)}" for column, given in where.items()]


def _ones(rule: dict[str, Any]) -> str:
    if "median" in rule:
        return "a value above the median, or at it where none was above"
    ones = f"{rule['at_least']:g} or more" if "at_least" in rule else _either(rule["ones"])
    return f"a value of {ones}"


def _condition(given: object) -> str:
    return str(Range(**given)) if isinstance(given, dict) else _either(given)


def _either(given: object) -> str:
    values = given if isinstance(given, list) else [given]
    return " or ".join(
        "blank" if v is None else f"{v:g}" if type(v) is float else str(v) for v in values
    )
