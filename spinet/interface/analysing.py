"""Run an analysis on networks, and keep its result for their reports."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import pandas as pd

from spinet.analyses.common.analysis import Analysis
from spinet.core.errors import InvalidInputError
from spinet.core.notices import warn_of
from spinet.interface.backend import Backend, Held
from spinet.interface.keywords import request_from
from spinet.interface.result import Result
from spinet.networks.naming import following
from spinet.networks.sample_text import selection_of
from spinet.networks.view import NetworkView
from spinet.report import THIS_NETWORK
from spinet.report.text import Finding

if TYPE_CHECKING:
    from spinet.interface.network import Network


class Analysed(Result):
    """The result of an analysis, which knows the networks that it is about."""

    def __init__(
        self,
        held: Held,
        analysis: Analysis[Any, Any],
        networks: Mapping[str, "Network"],
        index: pd.Index | None = None,
    ) -> None:
        super().__init__(held, analysis, index)
        self._name, self._networks = analysis.name, networks

    def __repr__(self) -> str:
        return f"<spinet {self._name.replace('_', ' ')}: {self}>"

    def _to_draw(self) -> Any:
        first = next(iter(self._networks.values()), None)
        return following(first._held.view.nodes, self._held.view) if first else self._held.view

    def _finding_for(self, reported: "Network") -> Finding:
        names = {
            role: THIS_NETWORK if network is reported else _name_by_rows(network._held.view)
            for role, network in self._networks.items()
        }
        return Finding(self._name, self._held.view, names)


def _name_by_rows(network: NetworkView) -> str:
    conditions = selection_of(network.graph.settings.get("where", {}))
    return f"the network of the rows in which {conditions}" if conditions else "another network"


def analyse(
    analysis: Analysis[Any, Any],
    keywords: Mapping[str, Any],
    networks: Mapping[str, "Network"],
    backend: Backend,
    index: pd.Index | None = None,
) -> Analysed:
    """Run it, and remember its result for the report of each network."""
    for name, network in networks.items():
        if getattr(network, "_backend", None) is not backend or not isinstance(
            network._held.view, NetworkView
        ):
            raise InvalidInputError(
                f"{name} must be a network that was made in the same place: by `spinet.fit_network`"
                " for `spinet`'s own calls, and by a client for that client's."
            )
    inputs = {name: network._held for name, network in networks.items()}
    held = backend.run(analysis, request_from(analysis.request, keywords), inputs, analysis.result)
    return remembered(Analysed(held, analysis, networks, index), analysis)


def remembered(result: Analysed, analysis: Analysis[Any, Any]) -> Analysed:
    if analysis.section:
        question = analysis.name, analysis.question(result._held.view)
        for network in result._networks.values():
            network._findings[question] = result._finding_for(network)
    warn_of(result.notices)
    return result
