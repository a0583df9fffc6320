"""From the keywords of a public call to its request, and the types that those keywords take."""

import os
from collections.abc import Iterable, Mapping
from enum import Enum
from types import UnionType
from typing import Annotated, Any, Final, TypeAlias, Union, get_args, get_origin

import numpy as np
from pydantic import BaseModel

from spinet.core.schema import Model, validated

Data: TypeAlias = Any  # a path, a data frame, an array, a sparse matrix or a `Dataset`
FilePath: TypeAlias = str | os.PathLike[str]
Names: TypeAlias = str | Iterable[str]
Codes: TypeAlias = Mapping[str, Iterable[Any]]
NodeGroups: TypeAlias = Mapping[str, str | int] | Mapping[str, Iterable[str]]
Rules: TypeAlias = Mapping[str, Mapping[str, Any]]


class Unchanged(Enum):
    """The default of a keyword for which None means something: to go back to the usual value."""

    UNCHANGED = "unchanged"

    def __repr__(self) -> str:
        return "UNCHANGED"


UNCHANGED: Final = Unchanged.UNCHANGED


def request_from(kind: type[Model], arguments: Mapping[str, Any]) -> Model:
    """Validate those of a call's arguments that are fields of the request.

    Python's other containers pass for lists, and so does a single value.
    """
    fields = {}
    for name, field in kind.model_fields.items():
        if (value := as_plain(arguments.get(name, UNCHANGED))) is not UNCHANGED:
            is_single = type(value) in (str, int, float) and _takes_list(field.annotation)
            fields[name] = [value] if is_single else value
    return validated(kind, fields)


def as_plain(value: Any) -> Any:
    """Convert to the types that JSON has."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {as_plain(key): as_plain(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | BaseModel):
        return [as_plain(item) for item in value]
    return value


def _takes_list(annotation: Any) -> bool:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType, Annotated):
        return any(map(_takes_list, parts))
    return origin is list
