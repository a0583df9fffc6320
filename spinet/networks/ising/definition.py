"""The Ising model, as the rest of the library sees it."""

from functools import partial
from typing import Any

import numpy as np

from spinet.core.arrays import Flags, Floats
from spinet.core.parallel import Threads
from spinet.data.prepare.binary_items import code_items
from spinet.data.prepare.items import Items
from spinet.data.table import stack
from spinet.networks.ising import inference
from spinet.networks.ising.calibration import calibrate
from spinet.networks.ising.estimation import METHODS, check_data, estimate, solve
from spinet.networks.ising.given import NetworkImport, checked_model
from spinet.networks.ising.methods_text import REFERENCES, describe
from spinet.networks.ising.missing import rows_of
from spinet.networks.ising.model import IsingModel
from spinet.networks.ising.rows import BinaryRows, GappedRows, IsingRows
from spinet.networks.model import CodedRows, NetworkModel, Population
from spinet.networks.settings import FitSettings
from spinet.networks.view import NetworkView


def _code(items: Items, missing: str) -> CodedRows[IsingRows]:
    columns, notices = code_items(items)
    coded = rows_of(stack(columns, np.float32), items.names, missing)
    return coded._replace(notices=notices + coded.notices, columns=columns)


def _refit(rows: IsingRows, settings: FitSettings, threads: Threads) -> tuple[Floats, Flags]:
    solution = solve(rows, settings, threads)
    model = solution.model
    if settings.calibrated:
        model = calibrate(model, solution.filled, settings)
    return model.weights, ~solution.usable


def _population(
    model: IsingModel, rows: IsingRows | None, rng: np.random.Generator
) -> Population[IsingRows]:
    sampler = inference.sampler(model, rng)
    return Population(partial(_draw, sampler.value), sampler.notices)


def _draw(sampler: inference.Sampler, n_rows: int, rng: np.random.Generator) -> IsingRows:
    return BinaryRows.of(sampler.draw(n_rows, np.random.default_rng(int(rng.integers(2**63)))))


def _rebuild(network: NetworkView) -> IsingModel:
    given = {
        "nodes": [node.id for node in network.nodes],
        "weights": network.weights().tolist(),
        "thresholds": [node.threshold for node in network.nodes],
    }
    return checked_model(NetworkImport.model_validate(given))


ISING: NetworkModel[Any, IsingModel] = NetworkModel(
    title="Ising network",
    methods=METHODS,
    stored_classes=(IsingModel, BinaryRows, GappedRows),
    code=_code,
    check=check_data,
    estimate=estimate,
    refit=_refit,
    rebuild=_rebuild,
    describe=describe,
    references=REFERENCES,
    predictability="the accuracy of a node's regression beyond the majority class",
    population=_population,
    missing=("listwise", "error", "impute"),
    own_fields=("rule", "min_sum"),
)
