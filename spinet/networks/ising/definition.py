"""The Ising model, as the rest of the library sees it."""

import numpy as np

from spinet.core.arrays import Flags, Floats
from spinet.core.parallel import Threads
from spinet.data.prepare.binary_items import code_items
from spinet.data.prepare.items import Items
from spinet.data.table import stack
from spinet.networks.ising.estimation import METHODS, check_data, estimate, solve
from spinet.networks.ising.given import NetworkImport, checked_model
from spinet.networks.ising.methods_text import REFERENCES, describe
from spinet.networks.ising.missing import drop_incomplete_rows
from spinet.networks.ising.model import IsingModel
from spinet.networks.ising.rows import BinaryRows
from spinet.networks.model import CodedRows, NetworkModel
from spinet.networks.settings import FitSettings
from spinet.networks.view import NetworkView


def _code(items: Items, missing: str) -> CodedRows[BinaryRows]:
    columns, notices = code_items(items)
    rows, complete, dropped = drop_incomplete_rows(
        stack(columns, np.float32), items.names, refuse=missing == "error"
    )
    return CodedRows(rows, complete, notices + dropped)


def _refit(rows: BinaryRows, settings: FitSettings, threads: Threads) -> tuple[Floats, Flags]:
    solution = solve(rows, settings, threads)
    return solution.model.weights, ~solution.usable


def _rebuild(network: NetworkView) -> IsingModel:
    given = {
        "nodes": [node.id for node in network.nodes],
        "weights": network.weights().tolist(),
        "thresholds": [node.threshold for node in network.nodes],
    }
    return checked_model(NetworkImport.model_validate(given))


ISING = NetworkModel(
    title="Ising network",
    methods=METHODS,
    stored_classes=(IsingModel, BinaryRows),
    code=_code,
    check=check_data,
    estimate=estimate,
    refit=_refit,
    rebuild=_rebuild,
    describe=describe,
    references=REFERENCES,
)
