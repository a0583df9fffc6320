"""A request's fields as a function's keywords, so that each is declared and described once."""

import inspect
import textwrap
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import numpy as np
import pandas as pd
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from spinet.core.errors import InvalidInputError, listing
from spinet.core.validation import Model, validated

Function = TypeVar("Function", bound=Callable[..., Any])

_TYPE_NAMES = {int: "int", float: "float", str: "str", bool: "bool", list: "list", dict: "dict"}


class UnknownKeywordError(InvalidInputError, TypeError):
    pass


def request_from(kind: type[Model], keywords: Mapping[str, Any]) -> Model:
    """Python's other containers pass for lists, and so does a single value."""
    known = list(kind.model_fields)
    if unknown := [name for name in keywords if name not in known]:
        near = get_close_matches(unknown[0], known, n=1)
        hint = f"Did you mean {near[0]!r}?" if near else f"It takes {listing(known, 20) or 'none'}."
        raise UnknownKeywordError(f"There is no keyword {listing(unknown)}. {hint}")
    fields = {name: as_plain(value) for name, value in keywords.items()}
    for name, value in fields.items():
        takes_list = "list" in _type_names(kind.model_fields[name].annotation)
        if takes_list and type(value) in (str, int, float):
            fields[name] = [value]
    return validated(kind, fields)


def as_plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {as_plain(key): as_plain(item) for key, item in value.items()}
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple | set | range | pd.Index | pd.Series):
        return [as_plain(item) for item in value]
    return value


def takes_fields_of(
    kind: type[BaseModel], *, but: tuple[str, ...] = ()
) -> Callable[[Function], Function]:
    """Put the fields in place of `**fields` in the signature, and of {fields} in the docstring."""

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        own = [p for p in signature.parameters.values() if p.kind is not p.VAR_KEYWORD]
        keywords = [_parameter(name, field) for name, field in _in_order(kind, but).items()]
        function.__signature__ = signature.replace(parameters=own + keywords)  # type: ignore[attr-defined]
        entries = describe_fields(kind, but)
        function.__doc__ = (inspect.getdoc(function) or "").replace("{fields}", entries)
        return function

    return decorate


def positional_signature(kind: type[BaseModel]) -> inspect.Signature:
    """For a method that takes only these fields. Those that are required come first."""
    by_either = inspect.Parameter.POSITIONAL_OR_KEYWORD
    parameters = [_parameter(name, field) for name, field in _in_order(kind).items()]
    own = [parameter.replace(kind=by_either) for parameter in parameters]
    return inspect.Signature([inspect.Parameter("self", by_either), *own])


def describe_fields(kind: type[BaseModel], but: tuple[str, ...] = ()) -> str:
    """Their entries in a docstring of NumPy's style."""
    return "\n".join(_describe(name, field) for name, field in _in_order(kind, but).items())


def _in_order(kind: type[BaseModel], but: tuple[str, ...] = ()) -> dict[str, FieldInfo]:
    fields = kind.model_fields
    names = sorted(fields, key=lambda name: (not fields[name].is_required(), name == "seed"))
    return {name: fields[name] for name in names if name not in but}


def _parameter(name: str, field: FieldInfo) -> inspect.Parameter:
    default = inspect.Parameter.empty if field.is_required() else field.default
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)


def _describe(name: str, field: FieldInfo) -> str:
    heading = f"{name} : {' or '.join(_type_names(field.annotation))}"
    if not field.is_required():
        heading += ", optional" if field.default is None else f", default {field.default!r}"
    text = textwrap.wrap(
        field.description or "", 88, initial_indent=" " * 4, subsequent_indent=" " * 4
    )
    return "\n".join([heading, *text])


def _type_names(annotation: Any) -> list[str]:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        return [name for part in parts if part is not NoneType for name in _type_names(part)]
    if origin is Annotated:
        return _type_names(parts[0])
    if origin is Literal:
        return ["{" + ", ".join(map(repr, parts)) + "}"]
    return [_TYPE_NAMES.get(origin or annotation, "dict")]
