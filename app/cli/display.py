"""Results for a terminal."""

import sys
from collections.abc import Callable
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

from app.kinds.base import Stored
from app.kinds.network_object import Network


def show(result: Stored, draw: Callable[[Console, Any], None], *, as_json: bool) -> None:
    if as_json:
        sys.stdout.buffer.write(result.model_dump_json(by_alias=True, indent=2).encode() + b"\n")
        return
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Without markup and emoji codes, a column called [red] prints as it is.
    console = Console(markup=False, emoji=False, highlight=False)
    draw(console, result)
    for notice in result.notices:
        console.print(f"Note: {notice.message}", soft_wrap=True)


def network(console: Console, result: Network) -> None:
    graph = result.graph
    console.print(f"{graph.n_nodes} nodes and {graph.n_edges} edges, from {graph.n_rows} rows.")
    table = Table("Source", "Target", Column("Weight", justify="right"), box=box.SIMPLE)
    for edge in sorted(result.edges, key=lambda edge: -abs(edge.weight)):
        table.add_row(edge.source, edge.target, f"{edge.weight:.3f}")
    if result.edges:
        console.print(table)
