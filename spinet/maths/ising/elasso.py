"""eLasso (van Borkulo and others 2014), as the R package IsingFit computes it.

Each node is regressed on all others along a path of lasso penalties, and the extended BIC picks one
penalty for it. An edge is the mean of its two slopes.
"""

from dataclasses import dataclass

import numpy as np

from spinet.compute.threads import ONE_THREAD, Threads
from spinet.core.arrays import Flags
from spinet.maths.ising.imputation import Filled, fill_gaps
from spinet.maths.ising.model import IsingModel, IsingSettings
from spinet.maths.ising.refit.search import refit
from spinet.maths.ising.rows import IsingRows
from spinet.maths.ising.solver.choice import Choices, Search, choose_points
from spinet.maths.ising.solver.patterns import Patterns, pack
from spinet.maths.settings import Rule

_MOST_BLOCKS = 64
_BLOCKS_PER_THREAD = 7
_BLOCK_WORK = 100_000  # in codes times nodes


@dataclass(frozen=True)
class Solution:
    model: IsingModel
    usable: Flags  # by node: it has at least two of each value
    lasso: Choices
    filled: Filled


def solve(rows: IsingRows, settings: IsingSettings, threads: Threads = ONE_THREAD) -> Solution:
    """Estimate the network. Any rows will do, so that no resample can end an analysis.

    Parameters
    ----------
    rows : BinaryRows or GappedRows
        Gaps are imputed first.
    settings : IsingSettings
        With the method "refit", eLasso's edges are only the start of a further search.
    threads : Threads
        The nodes are shared among them. The result does not depend on their number.
    """
    filled = fill_gaps(rows, settings)
    patterns = pack(filled.rows, 1 / filled.n_tables)
    search = Search(
        usable=~rows.lack_variance(),
        gamma=float(settings.gamma),
        lambda_min=float(settings.lambda_min or 0),
        min_sum=int(settings.min_sum or 0),
        inflation=filled.inflation,
    )
    lasso = regress_nodes(patterns, search, threads)
    model = join_slopes(lasso, settings.rule)
    if settings.method == "refit":
        model = refit(patterns, search, model, regressed=~np.isnan(lasso.lambdas))
    return Solution(model, search.usable, lasso, filled)


def regress_nodes(patterns: Patterns, search: Search, threads: Threads) -> Choices:
    p = len(search.usable)
    choices = Choices.blank(p)
    # A call from Python costs as much as a small node, so only large work is cut finely.
    n_blocks = _BLOCKS_PER_THREAD * (threads.count - 1) + 1 + len(patterns.codes) * p // _BLOCK_WORK
    blocks = np.array_split(np.arange(p), min(p, n_blocks, _MOST_BLOCKS))
    threads.map(lambda nodes: choose_points(patterns, search, nodes, choices), blocks)
    return choices


def join_slopes(choices: Choices, rule: Rule) -> IsingModel:
    slopes, thresholds = choices.coefficients[:, :-1], choices.coefficients[:, -1]
    weights = (slopes + slopes.T) / 2
    if rule == "and":
        weights[(slopes == 0) | (slopes.T == 0)] = 0.0
    return IsingModel(weights, thresholds.copy())
