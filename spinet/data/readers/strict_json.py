"""JSON, without what Python's parser lets through silently."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from pydantic_core import from_json

from spinet.core.errors import InvalidInputError, UnreadableFileError, pointer_to, quoted
from spinet.core.limits import Limits

_STRING = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_BLOCK = 1 << 20
_SHAPES = bytes.maketrans(b"123456789E", b"000000000e")
_LONG_RUN = b"0" * 19
_SHORT = 1 << 16


def check_json_size(data: bytes, limits: Limits) -> None:
    """Refuse deep nesting and too many values before any object is built."""
    if len(data) < min(_SHORT, limits.max_cells):
        n_opened = data.count(b"[") + data.count(b"{")
        if n_opened <= limits.max_json_depth:
            return  # it could not pass a limit
    bare = _STRING.sub(b"", data)
    limits.check("max_cells", bare.count(b",") // 2, "The JSON has at least {} values")
    brackets, depth = np.frombuffer(bare.translate(None, _NOT_BRACKETS), np.uint8), 0
    for start in range(0, len(brackets), _BLOCK):
        opens = np.isin(brackets[start : start + _BLOCK], list(b"[{"))
        depths = depth + np.cumsum(np.where(opens, 1, -1))
        limits.check(
            "max_json_depth", int(depths.max()), "The JSON is nested {} deep", "Flatten it"
        )
        depth = int(depths[-1])


def parse_json(
    text: str, *, allow_nan: bool = False, as_floats: bool = False, line: int = 1
) -> Any:
    """`allow_nan` implies `as_floats`. `line` is where the text starts in its file."""
    non_finite = []

    def number(literal: str) -> float:
        value = float(literal)
        if not math.isfinite(value):
            non_finite.append(literal)
        return value

    def whole_number(literal: str) -> float:
        return number(literal) if as_floats or len(literal) > 19 else int(literal)

    try:
        document = json.loads(
            text,
            object_pairs_hook=_without_repeats,
            parse_constant=float if allow_nan else number,
            parse_float=float if allow_nan else number,
            parse_int=float if allow_nan else whole_number,
        )
    except json.JSONDecodeError as error:
        raise UnreadableFileError(
            f"The JSON is not valid at line {line + error.lineno - 1}, column {error.colno}: "
            f"{error.msg.lower()}. JSON has double quotes, no comments and no trailing commas."
        ) from None
    except RecursionError:
        raise UnreadableFileError("The JSON is nested too deeply. Flatten it.") from None
    if non_finite:
        pointer = next(_non_finite_pointers(document, ""))
        message = f"{non_finite[0][:20]} at {pointer or '/'} is not a finite number."
        raise InvalidInputError(f"{message} Use a number, or null for a missing value.", pointer)
    return document


def parse_plain_object(data: bytes) -> dict[str, Any] | None:
    """What `parse_json` gives, several times as fast, or None wherever there is any doubt."""
    if len(data) > _SHORT:
        return None
    shapes = data.translate(_SHAPES, b"+")
    if b"e000" in shapes or shapes.count(_LONG_RUN) > shapes.count(b"." + _LONG_RUN):
        return None  # a number may be too large
    try:
        document = from_json(data, allow_inf_nan=False, cache_strings=False)
    except ValueError:
        return None
    if type(document) is not dict:
        return None
    rows = [row for field in document.values() if type(field) is list for row in field]
    n_keys = len(document) + sum(len(row) for row in rows if type(row) is dict)
    return document if n_keys == data.count(b":") else None  # or a key may have been repeated


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise UnreadableFileError(f"A JSON object has the key {quoted(key)} twice. Remove one.")
    return fields


def _non_finite_pointers(value: Any, pointer: str) -> Iterator[str]:
    if isinstance(value, float) and not math.isfinite(value):
        yield pointer
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _non_finite_pointers(item, pointer + pointer_to(key))
