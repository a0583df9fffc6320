"""Pydantic's findings, in a user's terms."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from spinet.core.errors import InvalidInputError, pointer_to, quoted

Model = TypeVar("Model", bound=BaseModel)

_MOST = 20


def validated(model: type[Model], fields: Mapping[str, Any]) -> Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        faults = explain(error.errors(), fields, "The keywords")
        raise InvalidInputError(" ".join(faults.values()), next(iter(faults))) from None


def explain(
    errors: Sequence[Mapping[str, Any]], given: Any = None, whole: str = "The body"
) -> dict[str, str]:
    """One sentence per field at fault, by its JSON Pointer. `given` is what was validated."""
    explained: dict[str, str] = {}
    for error in errors:
        path = _real_path(error, given)
        message = str(error["msg"]).removeprefix("Value error, ")
        if error["type"] == "extra_forbidden":
            message = "Unknown field. Check its spelling; /docs lists the fields"
        elif error["type"] != "missing" and isinstance(error.get("input"), str | int | float):
            message += f" (it is {quoted(error['input'])})"
        where = ".".join(map(str, path)) or whole
        explained.setdefault(pointer_to(*path), f"{where}: {message}.")
        if len(explained) == _MOST:
            break
    return explained


def _real_path(error: Mapping[str, Any], given: Any) -> list[Any]:
    """Pydantic's location also names the branches of unions, which are no part of the input."""
    if given is None or error["type"] == "missing":
        return list(error["loc"])
    path = []
    for step in error["loc"]:
        in_list = isinstance(given, list) and isinstance(step, int)
        if in_list or (isinstance(given, dict) and step in given):
            path.append(step)
            given = given[step]
    return path or list(error["loc"][:1])
