"""The questions that a stored network answers at once."""

from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from app.kinds.base import Seeded, example
from app.kinds.network_object import NamedModel
from spinet.core.arrays import Floats
from spinet.core.checks import seed_or_new
from spinet.core.errors import InvalidInputError, listing, pointer_to, quoted
from spinet.core.limits import Limits
from spinet.data.table.values import as_value, polarity
from spinet.networks.ising import inference

_QUICK_NODES, _QUICK_UNKNOWN = 300, 10
_SEED_IF_USED = Field(description="The seed, if the answer is not exact.")


class NodeRows(Seeded):
    model_config = example(rows=[[1, 0], {"worry": 0, "tense": 0}])

    rows: list[list[Any] | dict[str, Any]] = Field(
        min_length=1, description="Values of 0, 1 or null, as lists in node order or as objects."
    )


class NodePredictions(BaseModel):
    model_config = example(
        nodes=["worry", "tense"], probabilities=[[0.23, 0.62]], exact=True, seed=None
    )

    nodes: list[str]
    probabilities: list[list[float]]
    exact: bool
    seed: int | None = _SEED_IF_USED


class Probabilities(BaseModel):
    model_config = example(
        energy=[1.2], probability=[0.137], log_partition=0.79, exact=True, seed=None
    )

    energy: list[float]
    probability: list[float]
    log_partition: float
    exact: bool
    seed: int | None = _SEED_IF_USED


class SampleRequest(Seeded):
    model_config = example(n=100, seed=1)

    n: int = Field(ge=1)


class Sample(BaseModel):
    model_config = example(columns=["worry", "tense"], rows=[[0, 0], [1, 1]], exact=True, seed=1)

    columns: list[str]
    rows: list[list[int]]
    exact: bool
    seed: int


def predict(network: NamedModel, request: NodeRows, limits: Limits) -> NodePredictions:
    rows, seed = _matrix(network.names, request.rows, limits), seed_or_new(request.seed)
    answer = inference.predict(network.model, rows, seed, limits.max_inference_steps)
    return NodePredictions(
        nodes=network.names,
        probabilities=answer.value.tolist(),
        exact=answer.exact,
        seed=None if answer.exact else seed,
    )


def probability(network: NamedModel, request: NodeRows, limits: Limits) -> Probabilities:
    rows, seed = _matrix(network.names, request.rows, limits), seed_or_new(request.seed)
    for i, j in np.argwhere(np.isnan(rows))[:1]:
        raise InvalidInputError(
            f"Row {i + 1} has no value for {quoted(network.names[j])}. A probability needs every "
            "node; /predict takes unknown ones.",
            pointer_to("rows", i),
        )
    energy, log_partition = network.model.energy(rows), inference.log_partition(network.model, seed)
    return Probabilities(
        energy=energy.tolist(),
        probability=np.exp(np.minimum(-energy - log_partition.value, 0)).tolist(),
        log_partition=log_partition.value,
        exact=log_partition.exact,
        seed=None if log_partition.exact else seed,
    )


def sample(network: NamedModel, request: SampleRequest, limits: Limits) -> Sample:
    limits.check_answer(request.n, len(network.names))
    seed = seed_or_new(request.seed)
    answer = inference.sample(network.model, request.n, seed)
    return Sample(columns=network.names, rows=answer.value.tolist(), exact=answer.exact, seed=seed)


def _is_plain(row: list[Any]) -> bool:
    return row.count(0) + row.count(1) + row.count(None) == len(row)


def is_quick(network: NamedModel, request: NodeRows) -> bool:
    """Whether a prediction takes less time than handing it to a thread would."""
    row, p = request.rows[0], len(network.names)
    cells = list(row.values()) if isinstance(row, dict) else row
    n_unknown = p - len(cells) + cells.count(None)
    return len(request.rows) == 1 and p <= _QUICK_NODES and n_unknown <= _QUICK_UNKNOWN


def _matrix(names: list[str], rows: list[list[Any] | dict[str, Any]], limits: Limits) -> Floats:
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
