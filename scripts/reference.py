"""Print docs/reference.md from the docstrings: python -m scripts.reference"""

import inspect
import textwrap
from collections.abc import Iterator
from typing import Any

from docstring_parser import DocstringStyle, parse

import spinet

_OPENING = """# Python reference

This page is generated from the docstrings by `make reference`. `help()` shows the same text.
[The library](library.md) explains how the parts fit together.
"""
_WIDTH = 96


def reference() -> str:
    public = {name: getattr(spinet, name) for name in spinet.__all__}
    classes = {name: thing for name, thing in public.items() if inspect.isclass(thing)}
    main = [spinet.Result, spinet.Network, spinet.Classifier, spinet.Dataset, spinet.Plan]
    results = [kind for kind in classes.values() if issubclass(kind, spinet.Result)]
    estimators = [kind for kind in classes.values() if hasattr(kind, "get_params")]
    sections = {
        "Calls": [thing for name, thing in public.items() if name not in classes],
        "Results": list(dict.fromkeys([*main, *results])),
        "The client": [spinet.Client],
        "Estimators": sorted(estimators, key=lambda kind: kind.__name__),
        "Errors and warnings": [spinet.SpinetError, spinet.SpinetWarning],
    }
    parts, described = [_OPENING], set[Any]()
    for title, things in sections.items():
        parts.append(f"## {title}\n")
        for thing in things:
            parts += _describe(thing, f"spinet.{thing.__name__}", "###")
            described.add(getattr(thing, "__func__", thing))
            # A member that several classes share is described with the first of them.
            for name, member in _members(thing):
                if member not in described:
                    described.add(member)
                    parts += _describe(member, f"{thing.__name__}.{name}", "####")
    return "\n".join(parts)


def _members(thing: Any) -> Iterator[tuple[str, Any]]:
    for base in thing.__mro__ if inspect.isclass(thing) else ():
        for name, member in vars(base).items() if base.__module__.startswith("spinet") else ():
            is_code = isinstance(member, property) or callable(getattr(thing, name, None))
            if is_code and not name.startswith(("_", "set_fit", "set_score", "set_predict")):
                yield name, member if isinstance(member, property) else getattr(thing, name)


def _describe(thing: Any, name: str, heading: str) -> Iterator[str]:
    doc = parse(inspect.getdoc(thing) or "", DocstringStyle.NUMPYDOC)
    is_result = inspect.isclass(thing) and issubclass(thing, spinet.Result | Exception)
    yield f"{heading} {name}\n"
    if callable(thing) and not is_result:
        yield f"```python\n{_call(name, thing)}\n```\n"
    yield f"{(doc.description or '').strip()}\n"
    for kind, title in (("param", "Parameter"), ("attribute", "Attribute")):
        entries = [entry for entry in doc.params if entry.args[0] == kind]
        rows = [_row(entry.arg_name, entry.type_name, entry.description) for entry in entries]
        if rows:
            yield "\n".join([f"| {title} | Type | Meaning |", "|---|---|---|", *rows, ""])
    explained = {entry.arg_name for entry in doc.params}
    declared = inspect.get_annotations(thing) if is_result else {}
    if fields := [f"`{field}`" for field in declared if field not in explained and field[0] != "_"]:
        yield f"{'Further attributes' if explained else 'Attributes'}: {', '.join(fields)}.\n"
    if doc.returns:
        note = " ".join((doc.returns.description or "").split())
        yield f"Returns `{doc.returns.type_name}`. {note}".strip() + "\n"


def _call(name: str, thing: Any) -> str:
    """Write a signature with its defaults. The tables give the types."""
    signature = inspect.signature(thing)
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in signature.parameters.values()
        if parameter.name != "self"
    ]
    text = f"{name}{signature.replace(parameters=parameters, return_annotation=signature.empty)}"
    return textwrap.fill(text.replace("'", '"'), _WIDTH, subsequent_indent="    ")


def _row(name: str, kind: str | None, meaning: str | None) -> str:
    names = ", ".join(f"`{part}`" for part in name.split(", "))
    cells = (" ".join((cell or "").split()).replace("|", "\\|") for cell in (names, kind, meaning))
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    print(reference(), end="")
