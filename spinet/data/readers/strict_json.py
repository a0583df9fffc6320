"""JSON, without what Python's parser lets through silently."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from spinet.core.errors import InvalidInputError, UnreadableFileError, pointer_to, quoted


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

    @lru_cache(1024)  # equal numbers then share their memory
    def whole_number(literal: str) -> float:
        is_id = 15 < len(literal) < 300  # a float would lose its last digits
        is_exact = is_id or (len(literal) <= 15 and not (as_floats or allow_nan))
        return int(literal) if is_exact else number(literal)

    try:
        document = json.loads(
            text,
            object_pairs_hook=_without_repeats,
            parse_constant=float if allow_nan else number,
            parse_float=float if allow_nan else number,
            parse_int=whole_number,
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
