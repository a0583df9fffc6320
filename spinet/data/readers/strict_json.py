"""JSON within limits on its size, and without what Python's parser lets through silently."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from spinet.core.errors import InvalidInputError, UnreadableFileError, pointer_to, quoted
from spinet.core.limits import Limits

_BLOCK = 1 << 18
_SPACES = b" \t\r\n"
_OPENING = np.zeros(256, np.int8)  # by byte: how it changes the depth
_OPENING[list(b"[{")], _OPENING[list(b"]}")] = 1, -1

# What Python takes for each list, value, object, key, text and fraction, by the byte that marks it.
_MEMORY = {"[": 80, ",": 9, "{": 120, ":": 24, '"': 12, ".": 24}
_LITTLE_MEMORY = 64 << 20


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


@dataclass(frozen=True)
class JsonSize:
    n_bytes: int
    memory: int  # once parsed
    n_containers: int
    n_empty: int
    most_keys: int  # in one object

    @property
    def growth(self) -> int:
        """How many times its size it takes in memory, where that is much."""
        return -(-self.memory // self.n_bytes) if self.memory > _LITTLE_MEMORY else 0


def check_json_size(data: bytes, limits: Limits) -> JsonSize:
    bare = data.replace(b"\\\\", b"").replace(
        b'\\"', b""
    )  # which leaves only the quotes around texts
    counts, n_empty, depth, in_text = np.zeros(256, int), 0, 0, False
    most_keys = n_keys = 0
    for start in range(0, len(bare), _BLOCK):
        block = np.frombuffer(bare[start : start + _BLOCK].translate(None, _SPACES), np.uint8)
        is_quote = block == ord('"')
        if in_text or is_quote.any():
            is_inside = np.logical_xor.accumulate(is_quote) ^ in_text
            block, in_text = block[is_quote | ~is_inside], in_text ^ bool(is_quote.sum() % 2)
        counts += np.bincount(block, minlength=256)
        marks = block[(block == ord(":")) | (block == ord("{"))]
        runs = (
            np.diff(np.flatnonzero(marks == ord("{")), prepend=-1 - n_keys, append=len(marks)) - 1
        )
        most_keys, n_keys = max(most_keys, int(runs.max())), int(runs[-1])
        steps = _OPENING[block]
        n_empty += int(np.count_nonzero(steps[:-1] - steps[1:] == 2))
        deepest = depth + int(steps[steps != 0].cumsum().max(initial=0))
        limits.check("max_json_depth", deepest, "The JSON is nested {} deep", "Flatten it")
        depth += int(steps.sum())
    limits.check("max_cells", int(counts[ord(",")]) // 2, "The JSON has at least {} values")
    memory = sum(int(counts[ord(mark)]) * n_bytes for mark, n_bytes in _MEMORY.items())
    size = JsonSize(len(data), memory, int(counts[_OPENING > 0].sum()), n_empty, most_keys)
    if size.growth > limits.max_json_growth and n_empty > 0.9 * size.n_containers:
        raise InvalidInputError(
            f"The JSON holds {n_empty:,} empty rows, and little else. Give each row its values."
        )
    return size
