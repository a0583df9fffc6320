"""The Gaussian graphical model, as the rest of the library sees it."""

import numpy as np

from spinet.core.arrays import Flags, Floats
from spinet.core.notices import Notice
from spinet.core.parallel import Threads
from spinet.data.prepare.items import Items
from spinet.data.prepare.ratings import code_ratings
from spinet.networks.gaps import count_gaps, listwise_notices
from spinet.networks.gaussian.estimation import check_data, estimate, solve
from spinet.networks.gaussian.methods_text import REFERENCES, describe
from spinet.networks.gaussian.model import GaussianModel
from spinet.networks.gaussian.rows import NumberRows
from spinet.networks.gaussian.simulation import population
from spinet.networks.model import CodedRows, NetworkModel
from spinet.networks.settings import FitSettings
from spinet.networks.view import NetworkView


def _code(items: Items, missing: str) -> CodedRows[NumberRows]:
    columns, notices = code_ratings(items)
    rows = NumberRows(np.column_stack([column.dense() for column in columns]))
    gaps = np.isnan(rows.values)
    complete, n_gaps = gaps.sum(axis=1) == 0, gaps.sum(axis=0)
    if missing != "pairwise":
        refuse = missing == "error"
        notices += listwise_notices(items.names, complete, n_gaps, refuse=refuse, better="pairwise")
        return CodedRows(rows.take(complete), complete, notices, columns=columns)
    if gaps.any():
        message = "Each correlation uses the rows that answer both of its items."
        notices.append(
            Notice("pairwise", f"{count_gaps(items.names, len(rows), n_gaps)} {message}")
        )
    return CodedRows(rows, np.ones(len(rows), bool), notices, int(n_gaps.sum()), columns)


def _refit(rows: NumberRows, settings: FitSettings, threads: Threads) -> tuple[Floats, Flags]:
    solution = solve(rows, settings)
    return solution.model.weights, ~solution.usable


def _rebuild(network: NetworkView) -> GaussianModel:
    model, names = GaussianModel(network.weights()), {node.id for node in network.nodes}
    if network.graph.n_rows is None or len(names - {""}) < max(len(network.nodes), 2):
        raise ValueError("it is not as Spinet makes it")
    if model.weights.diagonal().any() or not np.isfinite(model.mixing()).all():
        raise ValueError("its weights are not partial correlations")
    return model


GAUSSIAN = NetworkModel(
    title="Gaussian network",
    methods=("glasso",),
    stored_classes=(GaussianModel, NumberRows),
    code=_code,
    check=check_data,
    estimate=estimate,
    refit=_refit,
    rebuild=_rebuild,
    describe=describe,
    references=REFERENCES,
    predictability="the share of a node's variance that its neighbours explain",
    population=population,
    takes_numbers=True,
    missing=("pairwise", "listwise", "error"),
    own_fields=("correlation",),
    defaults={"gamma": 0.5, "correlation": "spearman", "missing": "pairwise"},
)
