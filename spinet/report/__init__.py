"""One HTML file with a network's figures, tables and methods. It loads and runs nothing."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import jinja2
from pydantic import BaseModel

from spinet.analyses import all_analyses
from spinet.analyses.common.section import Grid, Pair, Section, Subject, number
from spinet.core.drawing.canvas import as_data_url, drawn
from spinet.core.version import __version__
from spinet.networks.figure import draw_network
from spinet.networks.registry import model_for
from spinet.networks.view import NetworkView

THIS_NETWORK = "this network"


class Finding(NamedTuple):
    result: BaseModel
    names: Mapping[str, str]  # what to call each network that the analysis took, by its input


def write_report(
    network: NetworkView,
    findings: Mapping[str, Finding],
    dataset_name: str | None = None,
    byline: str | None = None,
) -> str:
    """`findings` are by the name of their analysis."""
    sections, shown = [], []
    for name, analysis in all_analyses().items():
        if analysis.section and name in findings:
            result, names = findings[name]
            sections.append(analysis.section(result, Subject(network, names)))
            image = as_data_url(drawn(analysis.figure, result))
            shown.append((sections[-1], image, getattr(result, "notices", [])))
    methods, references = _methods_and_references(network, sections)
    title = model_for(network.graph.settings["method"]).title
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("report.html").render(
        title=f"{title} of {dataset_name}" if dataset_name else title,
        byline=byline,
        methods=methods,
        notices=network.notices,
        network_image=as_data_url(drawn(draw_network, network)),
        edges=_edge_table(network, sections),
        sections=shown,
        references=references,
    )


def _methods_and_references(
    network: NetworkView, sections: Sequence[Section]
) -> tuple[str, list[str]]:
    graph = network.graph
    model = model_for(graph.settings["method"])
    n_pairs = graph.n_nodes * (graph.n_nodes - 1) // 2
    sentences = [
        model.describe(graph),
        f"The network has {graph.n_edges:,} of {n_pairs:,} possible edges.",
        *(section.methods for section in sections if section.methods),
        f"All analyses were run in Spinet {__version__}.",
    ]
    text, known = " ".join(sentences), dict(model.references)
    for section in sections:
        known |= section.references
    return text, [known[cited] for cited in sorted(known, key=str.casefold) if cited in text]


def _edge_table(network: NetworkView, sections: Sequence[Section]) -> Grid:
    edges = sorted(network.edges, key=lambda edge: -abs(edge.weight))
    weights = {(edge.source, edge.target): number(edge.weight) for edge in edges}
    columns: dict[str, Mapping[Pair, str]] = {"Weight": weights}
    for section in sections:
        columns |= section.edge_columns
    rows: list[list[str | Pair]] = [
        [ends, *(column[ends] for column in columns.values())] for ends in weights
    ]
    return Grid(["Edge", *columns], rows)
