"""A bootstrap as a table and a section of the report."""

import pandas as pd

from spinet.analyses.bootstrap.schema import Bootstrap, EdgeInterval
from spinet.analyses.common.draws import RESAMPLING_REFERENCES
from spinet.analyses.common.measures import title_of
from spinet.analyses.common.section import Chart, Grid, Section, Subject, number, span
from spinet.core.presentation import frame_of

_INTERVALS = (
    "Edge weights with their bootstrap intervals. Selection and shrinkage pull these towards 0, so "
    "they show precision and are no test against 0."
)
_MATRICES = {
    "edges": "Which edges differ in weight",
    "strength": "Which nodes differ in strength",
    "bridge_strength": "Which nodes differ in bridge strength",
}


def table(bootstrap: Bootstrap) -> pd.DataFrame:
    return frame_of(bootstrap.edges, EdgeInterval)


def section(bootstrap: Bootstrap, subject: Subject) -> Section:
    measures = ["strength", "expected_influence"]
    if subject.has_groups(bootstrap.groups):
        measures += ["bridge_strength", "bridge_expected_influence"]
    matrices = [
        Chart(f"{caption}, with no correction for the number of tests.", {"differences": tested})
        for tested, caption in _MATRICES.items()
        if tested in ("edges", *measures) and getattr(bootstrap.differences, tested)
    ]
    methods = (
        f"We took 95% percentile intervals from {bootstrap.n_resamples:,} nonparametric bootstrap "
        f"resamples (Epskamp et al., 2018), with seed {bootstrap.seed}."
    )
    if matrices:
        methods += (
            " Two edges or two nodes were taken to differ if the interval of their difference left "
            "out 0, with no correction for multiple testing."
        )
    edges = {(edge.source, edge.target): edge for edge in bootstrap.edges if edge.weight}
    return Section(
        title="Accuracy",
        parts=[Chart(_INTERVALS), _intervals(bootstrap, measures), *matrices],
        methods=methods,
        references=RESAMPLING_REFERENCES,
        edge_columns={
            "Bootstrap mean": {ends: number(edge.mean) for ends, edge in edges.items()},
            "95% interval": {ends: span(edge) for ends, edge in edges.items()},
            "Share non-zero": {ends: number(edge.share_nonzero) for ends, edge in edges.items()},
        },
    )


def _intervals(bootstrap: Bootstrap, measures: list[str]) -> Grid:
    headings, rows = ["Node"], [[node.id] for node in bootstrap.nodes]
    for measure in measures:
        headings += [title_of(measure), "95% interval"]
        for row, node in zip(rows, bootstrap.nodes, strict=True):
            row += [number(getattr(node, measure).value), span(getattr(node, measure))]
    return Grid(headings, rows)
