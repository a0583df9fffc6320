"""A list of tags in one cell, as JSON, Python, NumPy, R or Postgres writes it."""

import ast
import json
import re
import warnings

from spinet.data.table.values import NUMBER

_QUOTED = r"""(?:[\w.]+\()?(?P<quoted>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')\)?"""
_ITEM = re.compile(rf"\s*+(?:{_QUOTED}(?=[\s,]|$)|(?P<bare>[^,\[\]{{}}]++))\s*+,?", re.DOTALL)
_LIST = re.compile(
    r"(?:array\(|frozenset\()?(?:\[(?P<square>.*)\]|\{(?P<curly>.*)\})(?:, dtype=.*\)|\))?"
    r"|(?:c|list|set)\((?P<call>.*)\)|\((?P<round>.*)\)|character\(0\)",
    re.DOTALL,
)
_NOTHING = ("null", "NULL", "None", "NA", "nan")


def as_list(text: str) -> list[str] | None:
    """None if the text is no list."""
    if not (found := _LIST.fullmatch(text)):
        return None
    inside = next((part for part in found.groups() if part), "").strip()
    if all(map(NUMBER.fullmatch, inside.split())):  # NumPy prints no commas
        inside = ",".join(inside.split())
    items, at = [], 0
    while at < len(inside):
        if not (item := _ITEM.match(inside, at)):
            return None
        items.append(item)
        at = item.end()
    bare = [item["bare"].strip() for item in items if item["bare"]]
    if found["round"] and bare and "," not in found["round"]:
        return None  # such as "(none)"
    # Where all are whole floats, the ".0" is the type's, and not the tag's.
    suffix = ".0" if all(re.fullmatch(r"[1-9]\d*\.0|0\.0", word) for word in bare) else ""
    words = [word.removesuffix(suffix) for word in bare if word not in _NOTHING]
    if found["call"]:
        words = [re.sub(r"^(\d+)L$", r"\1", word) for word in words]  # R's integers
    return [_unquote(item["quoted"]) for item in items if item["quoted"]] + words


def _unquote(literal: str) -> str:
    if "\\" in literal:
        for parse in (json.loads, ast.literal_eval):
            try:
                with warnings.catch_warnings(action="ignore"):
                    return str(parse(literal))
            except (ValueError, SyntaxError):
                continue
    return literal[1:-1]
