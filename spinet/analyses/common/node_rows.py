"""Rows of node values, as the requests for an Ising network's chances give them."""

from typing import Any

import numpy as np
from pydantic import Field

from spinet.analyses.common.analysis import FEW_NODES
from spinet.core.arrays import Floats
from spinet.core.errors import InvalidInputError, listing, pointer_to, quoted
from spinet.core.limits import Limits
from spinet.core.schema import Row, example
from spinet.data.table.answers import polarity
from spinet.data.table.values import as_value
from spinet.maths.ising import effort
from spinet.networks.chances import UsingChances
from spinet.networks.fitted import FittedNetwork

FEW_CELLS = 100_000
SEED_IF_USED = Field(description="The seed, if the answer is not exact.")


class NodeRows(UsingChances):
    model_config = example(rows=[[1, 0], {"worry": 0, "tense": 0}])

    rows: list[Row] = Field(
        min_length=1, description="Values of 0, 1 or null, as lists in node order or as objects."
    )


def is_quick_to_list(network: FittedNetwork, n_rows: int) -> bool:
    n_nodes = len(network.names)
    is_small = n_nodes <= FEW_NODES and n_rows * n_nodes <= FEW_CELLS
    return is_small and effort.is_all_listed(network.require_ising("This"))


def node_values(names: list[str], rows: list[list[Any] | dict[str, Any]], limits: Limits) -> Floats:
    """(n, p) values of 0 and 1, with NaN for the unknown."""
    limits.check_answer(len(rows), len(names))
    if all(type(row) is list and len(row) == len(names) and _is_plain(row) for row in rows):
        return np.array(rows, float)
    positions = {name: j for j, name in enumerate(names)}
    matrix = np.full((len(rows), len(names)), np.nan)
    for i, row in enumerate(rows):
        if isinstance(row, list) and len(row) != len(names):
            message = f"Row {i + 1} has {len(row)} values, but there are {len(names)} nodes."
            raise InvalidInputError(
                f"{message} Use null for an unknown one.", pointer_to("rows", i)
            )
        for name, cell in row.items() if isinstance(row, dict) else zip(names, row, strict=True):
            if name not in positions:
                message = f"There is no node {quoted(name)}. The nodes are {listing(names)}."
                raise InvalidInputError(message, pointer_to("rows", i))
            if cell is None:
                continue
            value = polarity(as_value(cell)) if isinstance(cell, int | float | str) else None
            if value is None:
                message = (
                    f"Row {i + 1} has {quoted(cell):.80} for {quoted(name)}. Use 0, 1 or null."
                )
                raise InvalidInputError(message, pointer_to("rows", i))
            matrix[i, positions[name]] = value
    return matrix


def _is_plain(row: list[Any]) -> bool:
    return row.count(0) + row.count(1) + row.count(None) == len(row)
