"""Multiple imputation, after Zhang and Chen's note on Ising networks with missing data.

It alternates between fitting all pairs by their joint pseudolikelihood, and redrawing the gaps from
that fit. The last tables are stacked, and each of their rows counts for a fraction of a row.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from spinet.compute.compiled import compiled
from spinet.compute.threads import limit_blas, stop_if_interrupted
from spinet.core.arrays import Array, Flags, Floats, blocks
from spinet.maths.ising.model import IsingModel, IsingSettings
from spinet.maths.ising.rows import BinaryRows, GappedRows, IsingRows

N_TABLES = 16  # a power of two, so that the rows' fractions add up exactly

_SETTLING_ROUNDS = 10
_STEPS = 6  # of the fit in each round, which goes on from the round before
# In standard errors. With few gaps the fit hardly moves, and smaller steps would chase rounding.
_CLOSE_ENOUGH = 0.02
_SWEEPS = 3
# A weight's prior variance is this plus its square in the round before. Strong edges so shape the
# filled values in full, and chance patterns hardly.
_LEAST_VARIANCE = 0.02
# It would be 1 if filled values repeated chance patterns in full. Both were set by simulation.
_INFLATION_POWER = 0.6


class Filled(NamedTuple):
    rows: BinaryRows  # the tables, one below the other
    n_tables: int
    inflation: Floats  # as in `Search`


def fill_gaps(rows: IsingRows, settings: IsingSettings) -> Filled:
    if isinstance(rows, BinaryRows) or not rows.gaps.bits.any():
        whole = rows if isinstance(rows, BinaryRows) else rows.ones
        return Filled(whole, 1, np.ones((whole.n_columns, whole.n_columns)))
    values, gaps, inflation = rows.ones.values(), rows.gaps.values(), _inflation(rows)
    min_sum, rng = int(settings.min_sum or 0), np.random.default_rng(settings.seed)
    n_ones = rows.ones.totals()
    n_zeros = len(rows) - rows.gaps.totals() - n_ones
    usable = ~rows.lack_variance()
    free = np.triu(np.isfinite(inflation) & np.outer(usable, usable), k=1)
    model = IsingModel(np.zeros(free.shape), np.log(n_ones.clip(min=0.5) / n_zeros.clip(min=0.5)))

    tables = []
    with limit_blas(1):  # its threads could round differently, and so change a seed's draws
        for round_ in range(_SETTLING_ROUNDS + N_TABLES):
            stop_if_interrupted()
            if round_:
                model = _improved(model, values, free, min_sum)
            _redraw(values, gaps, model.weights, model.thresholds, min_sum, rng)
            tables.append(BinaryRows.of(values).bits)
    return Filled(BinaryRows(np.concatenate(tables[-N_TABLES:]), len(free)), N_TABLES, inflation)


def _inflation(rows: GappedRows) -> Floats:
    """Filled gaps repeat what the real answers say of a pair, their chance patterns too."""
    tables, usable = rows.pair_tables(), ~rows.lack_variance()
    varies = tables.sum(axis=1).min(axis=0) > 0  # item j, in the rows that answer item k too
    inflation: Floats = (len(rows) / tables.sum(axis=(0, 1)).clip(min=1)) ** _INFLATION_POWER
    inflation[~(varies & varies.T) & np.outer(usable, usable)] = math.inf
    return inflation


def _improved(model: IsingModel, values: Array, free: Flags, min_sum: int) -> IsingModel:
    """Some steps of L-BFGS, on centred values and in units of each parameter's rough error."""
    (n_rows, p), means = values.shape, values.mean(axis=0)
    variances = means * (1 - means) + 1 / n_rows
    priors = _LEAST_VARIANCE + model.weights**2
    curvatures = 2 * n_rows * np.outer(variances, variances)[free] + 2 / priors[free]
    units = 1 / np.sqrt(np.append(n_rows * variances, curvatures))

    def model_at(point: Floats) -> IsingModel:
        centred, upper = point[:p] * units[:p], np.zeros((p, p))
        upper[free] = point[p:] * units[p:]
        return IsingModel(upper + upper.T, centred - means @ (upper + upper.T))

    def objective(point: Floats) -> tuple[float, Floats]:
        trial = model_at(point)
        loss, by_threshold, by_slope = _pseudolikelihood(trial, values, min_sum)
        by_slope += trial.weights / priors - np.outer(means, by_threshold)
        gradient = np.append(by_threshold, (by_slope + by_slope.T)[free])
        return loss + np.sum(trial.weights**2 / priors) / 2, gradient * units

    start = np.append(model.thresholds + means @ model.weights, model.weights[free]) / units
    options = {"maxiter": _STEPS, "gtol": _CLOSE_ENOUGH}
    return model_at(minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x)


def _pseudolikelihood(
    model: IsingModel, values: Array, min_sum: int
) -> tuple[float, Floats, Floats]:
    """The loss of all nodes' regressions, and its gradient by their thresholds and slopes."""
    weights, thresholds = model.weights.astype(np.float32), model.thresholds.astype(np.float32)
    loss, by_threshold, by_slope = 0.0, np.zeros(model.size), np.zeros(weights.shape)
    for rows in blocks(len(values), model.size, 1 << 18):
        block = values[rows].astype(np.float32)
        signs = 1 - 2 * block
        odds_against = np.exp((signs * (block @ weights + thresholds)).clip(max=50))
        if min_sum:  # selection forced these ones
            odds_against[(block == 1) & (block.sum(axis=1, keepdims=True) == min_sum)] = 0
        residuals = signs * odds_against / (1 + odds_against)
        loss += float(np.log(1 + odds_against).sum(dtype=float))
        by_threshold += residuals.sum(axis=0)
        by_slope += block.T @ residuals
    return loss, by_threshold, by_slope


@compiled
def _redraw(
    values: Array,
    gaps: Array,
    weights: Floats,
    thresholds: Floats,
    min_sum: int,
    rng: np.random.Generator,
) -> None:
    """Gibbs sweeps over each row's gaps."""
    for i, row in enumerate(values):
        for _ in range(_SWEEPS):
            for j in range(len(row)):
                if not gaps[i, j]:
                    continue
                row[j], log_odds, total = 0, thresholds[j], 0
                for k in range(len(row)):
                    log_odds += weights[j, k] * row[k]
                    total += row[k]
                row[j] = total < min_sum or rng.random() * (1.0 + math.exp(-log_odds)) < 1.0
