"""One HTML file with a network's figures, tables and methods. It loads and runs nothing."""

import base64
from collections.abc import Callable
from typing import Any

import jinja2
from matplotlib.figure import Figure

from app.kinds.analyses.measures import centrality
from app.publish import charts
from app.publish.canvas import picture
from app.publish.dossier import Dossier
from app.publish.methods import methods_and_references
from app.publish.network_figure import draw_network


def report(dossier: Dossier) -> bytes:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("app.publish", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["number"] = _number
    methods, references = methods_and_references(dossier)
    intervals = dossier.bootstrap.edges if dossier.bootstrap else []
    page = templates.get_template("report.html").render(
        **vars(dossier),
        centrality=centrality(dossier.network),
        edges=sorted(dossier.network.edges, key=lambda edge: -abs(edge.weight)),
        intervals={(edge.source, edge.target): edge for edge in intervals},
        methods=methods,
        references=references,
        embedded=_embedded,
        charts=charts,
        draw_network=draw_network,
    )
    return page.encode()


def _embedded(draw: Callable[..., Figure], subject: Any) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(picture("svg", draw, subject)).decode()


def _number(value: float | None, decimals: int = 2) -> str:
    return (
        "\N{EN DASH}" if value is None else f"{value:z.{decimals}f}".replace("-", "\N{MINUS SIGN}")
    )
