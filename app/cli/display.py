"""Results for a terminal."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from rich import box
from rich.console import Console
from rich.table import Column, Table

from app.kinds.base import Stored
from app.kinds.evaluation_object import Evaluation
from app.kinds.network_object import Network
from spinet.core.errors import InvalidInputError
from spinet.multilabel.metrics import METRICS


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


def image_format(path: Path) -> Literal["svg", "png"]:
    match path.suffix.lower():
        case ".svg":
            return "svg"
        case ".png":
            return "png"
    raise InvalidInputError(f"--plot takes a name that ends in .svg or .png, not {path.name!r}.")


def save_plot(result: Network, path: Path) -> None:
    from app.publish.canvas import picture
    from app.publish.network_figure import draw_network

    try:
        path.write_bytes(picture(image_format(path), draw_network, result))
    except OSError as error:
        raise InvalidInputError(f"{path} cannot be written: {error.strerror}.") from None


def network(console: Console, result: Network) -> None:
    graph = result.graph
    console.print(f"{graph.n_nodes} nodes and {graph.n_edges} edges, from {graph.n_rows} rows.")
    table = Table("Source", "Target", Column("Weight", justify="right"), box=box.SIMPLE)
    for edge in sorted(result.edges, key=lambda edge: -abs(edge.weight)):
        table.add_row(edge.source, edge.target, f"{edge.weight:.3f}")
    if result.edges:
        console.print(table)


def evaluation(console: Console, result: Evaluation) -> None:
    console.print(
        f"{result.n_rows} rows and {len(result.labels)} labels. Means over {result.repeats} x "
        f"{result.folds} folds, with seed {result.seed}."
    )
    headings = [name.replace("_", "\n") for name in (*METRICS, "mean_rank")]
    columns = [Column(heading, justify="right") for heading in headings]
    table = Table("method", *columns, box=box.SIMPLE, padding=0)
    for own in sorted(result.results, key=lambda own: own.mean_rank):
        means = [own.metrics[name].mean for name in METRICS]
        cells = ["-" if mean is None else f"{mean:.3f}" for mean in means]
        name = own.method + (":paper" if own.preset == "paper" else "")
        table.add_row(name, *cells, f"{own.mean_rank:.1f}")
    console.width = max(console.width, 100)  # a narrower table would cut digits off
    console.print(table)
