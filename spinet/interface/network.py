"""A network, with a method for each analysis."""

import os
from collections.abc import Callable, Hashable, Iterable
from pathlib import Path
from typing import Any, Self

import networkx as nx
import pandas as pd
from matplotlib.figure import Figure

from spinet.analyses import all_analyses, comparison
from spinet.analyses.common.analysis import Analysis
from spinet.analyses.common.ising_only import NodeRows
from spinet.analyses.comparison.by_column import COMPARE_BY_COLUMN
from spinet.analyses.comparison.schema import ColumnComparisonRequest, Comparison
from spinet.core.notices import warn_of
from spinet.core.presentation import frame_of
from spinet.interface.analysing import Analysed, analyse, remembered
from spinet.interface.backend import Backend, Held
from spinet.interface.dataset import index_of, listed_rows, table_of
from spinet.interface.keywords import (
    describe_fields,
    positional_signature,
    request_from,
    takes_fields_of,
)
from spinet.interface.result import Result
from spinet.networks.calibrating import CALIBRATE, CalibrationRequest
from spinet.networks.editing import NetworkChanges
from spinet.networks.exports import as_graph
from spinet.networks.figure import NetworkFigureOptions, like
from spinet.networks.presentation import NETWORK_PRESENTATION
from spinet.networks.view import NetworkView, Node
from spinet.report import write_report
from spinet.report.text import Finding

_MOST_NODES_SHOWN = 100  # a larger figure is slow, so it waits for `plot`


class Network(Result):
    """A network from `fit_network` or `load`.

    Beside the methods below it has one for each analysis, such as `centrality`, `bootstrap` and
    `stability`. `to_frame()` gives its edges.
    """

    def __init__(self, held: Held, backend: Backend, dataset_name: str | None = None) -> None:
        super().__init__(held, NETWORK_PRESENTATION)
        self._backend, self._dataset_name = backend, dataset_name
        self._findings: dict[Hashable, Finding] = {}

    @property
    def weights(self) -> pd.DataFrame:
        """The square, symmetric matrix of edge weights, with the nodes' names on both sides."""
        names = [node.id for node in self._held.view.nodes]
        return pd.DataFrame(self._held.view.weights(), index=names, columns=names)

    @property
    def nodes(self) -> pd.DataFrame:
        """Each node's id, parameters, predictability, position, names, group and descriptives."""
        return frame_of(self._held.view.nodes, Node).drop(columns="recoded")

    @property
    def edges(self) -> pd.DataFrame:
        """The source, the target and the weight of each edge."""
        return self.to_frame()

    @takes_fields_of(NetworkFigureOptions, but=("min_weight",))
    def plot(
        self, min_weight: float = 0, layout_of: "Network | None" = None, **fields: Any
    ) -> Figure:
        """Draw the network.

        Parameters
        ----------
        min_weight : float, default 0
            Hides weaker edges, in this picture only.
        layout_of : Network, optional
            Takes the places and the scale of edges from this one, to show two side by side.
        {fields}

        Returns
        -------
        matplotlib.figure.Figure
        """
        view = self._held.view
        options = request_from(NetworkFigureOptions, {"min_weight": min_weight, **fields})
        if layout_of is not None:
            view, options = like(layout_of._held.view, view, options)
        return self._presentation.draw(view, options)

    @takes_fields_of(NetworkChanges)
    def update(self, **fields: Any) -> Self:
        """Name the network, or group, name and place its nodes. No estimate changes.

        What is left out stays as it is, and None takes a field back to its default.

        Parameters
        ----------
        {fields}

        Returns
        -------
        Network
            This one. Its figures, later analyses and the report follow the change.
        """
        self._held = self._backend.edit(self._held, request_from(NetworkChanges, fields))
        return self

    @takes_fields_of(ColumnComparisonRequest, but=("by", "values"))
    def compare(self, by: str, values: Any = None, **fields: Any) -> Result:
        """Test whether two groups of this network's rows have the same network.

        Parameters
        ----------
        by : str
            The column of its data that tells the groups apart.
        values : list, optional
            The two groups, if the column has more values: each a value, a list or a range.
        {fields}

        Returns
        -------
        Result
            As from `spinet.compare`. It appears in this network's report.
        """
        request = request_from(ColumnComparisonRequest, {"by": by, "values": values, **fields})
        held = self._backend.run(COMPARE_BY_COLUMN, request, {"network": self._held}, Comparison)
        result = Analysed(Held(held.view, id=held.id), comparison.ANALYSIS, {"network": self})
        return remembered(result, comparison.ANALYSIS)

    def to_networkx(self) -> nx.Graph:
        """The network as a graph.

        Returns
        -------
        networkx.Graph
            With the columns of `nodes` and `edges` as attributes.
        """
        return as_graph(self._held.view)

    @takes_fields_of(NodeRows, but=("rows",))
    def predict(self, rows: Any, **fields: Any) -> Result:
        """For each node, the chance of a 1 given the row's other known values.

        Parameters
        ----------
        rows : path, data frame, Dataset, array, or list of lists or dicts
            Values of 0 and 1, or no and yes. A missing value or column is unknown.
        {fields}

        Returns
        -------
        Result
        """
        return self._ask_about("predict", rows, fields)

    @takes_fields_of(NodeRows, but=("rows",))
    def probability(self, rows: Any, **fields: Any) -> Result:
        """The energy and the probability of complete rows.

        Parameters
        ----------
        rows : path, data frame, Dataset, array, or list of lists or dicts
            Values of 0 and 1, or no and yes.
        {fields}

        Returns
        -------
        Result
        """
        return self._ask_about("probability", rows, fields)

    @takes_fields_of(CalibrationRequest)
    def calibrate(self, **fields: Any) -> "Network":
        """A new network with the same edges, whose thresholds and weights reproduce the data.

        Take chances, samples and interventions from that one.

        Parameters
        ----------
        {fields}

        Returns
        -------
        Network
        """
        request = request_from(CalibrationRequest, fields)
        held = self._backend.run(CALIBRATE, request, {"network": self._held}, NetworkView)
        warn_of(own for own in held.view.notices if own not in self._held.view.notices)
        return Network(held, self._backend, self._dataset_name)

    def report(self, path: str | os.PathLike[str], include: Iterable[Analysed] = ()) -> None:
        """Write one HTML file with the figures, the tables and a methods paragraph.

        It holds the newest result of each analysis that was run on this network, with
        interventions in each direction, and each comparison.

        Parameters
        ----------
        path : str or path
        include : list of Result, optional
            Further results, such as a comparison of two other networks.
        """
        for analysis in all_analyses().values():
            if analysis.is_a_property and analysis.section:
                analyse(analysis, {}, {"network": self}, self._backend)
        findings = [*self._findings.values(), *(result._finding_for(self) for result in include)]
        page = write_report(self._held.view, findings, self._dataset_name)
        Path(path).expanduser().write_text(page, encoding="utf-8")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a model file, which `load` and a server's ``POST /v1/import`` read.

        It holds no rows, so the loaded network cannot be bootstrapped or compared.

        Parameters
        ----------
        path : str or path
        """
        Path(path).expanduser().write_bytes(self._backend.export(self._held))

    def _ask_about(self, name: str, data: Any, fields: dict[str, Any]) -> Result:
        rows = listed_rows(data)
        if rows is None:
            rows = _node_rows(data, [node.id for node in self._held.view.nodes])
        keywords = {"rows": rows, **fields}
        return analyse(
            all_analyses()[name], keywords, {"network": self}, self._backend, index_of(data)
        )

    def _shows_figure(self) -> bool:
        return len(self._held.view.nodes) <= _MOST_NODES_SHOWN


def _node_rows(data: Any, nodes: list[str]) -> list[Any]:
    """Further columns are passed over only if every node has one: else they may be misspelt."""
    table = table_of(data)
    if all(map(table.find, nodes)):
        columns = table.select(nodes, "/rows")
        return [list(row) for row in zip(*(own.values() for own in columns), strict=True)]
    rows = zip(*(column.values() for column in table.columns), strict=True)
    return [dict(zip(table.names, row, strict=True)) for row in rows]


def _method_for(analysis: Analysis[Any, Any]) -> Callable[..., Result]:
    signature = positional_signature(analysis.request)

    def method(self: Network, *values: Any, **keywords: Any) -> Result:
        by_position = signature.bind_partial(self, *values).arguments
        del by_position["self"]
        return analyse(analysis, dict(**by_position, **keywords), {"network": self}, self._backend)

    entries = describe_fields(analysis.request)
    parameters = f"Parameters\n----------\n{entries}\n\n" if entries else ""
    method.__doc__ = f"{analysis.description}\n\n{parameters}Returns\n-------\nResult\n"
    method.__name__, method.__qualname__ = analysis.method_name, f"Network.{analysis.method_name}"
    method.__signature__ = signature  # type: ignore[attr-defined]
    return method


for _analysis in all_analyses().values():
    if _analysis.is_of_one_network and _analysis.method_name not in vars(Network):
        setattr(Network, _analysis.method_name, _method_for(_analysis))
