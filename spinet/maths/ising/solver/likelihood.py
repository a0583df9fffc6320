"""One node's logistic regression: its data, its loss and its gradient.

Coefficients are on the original scale: the items', then the covariates', and the intercept last.
Standardising the items is the same as weighting each one's penalty by its SD, which keeps the
matrix binary. Covariates have no lasso penalty.
"""

import math
from typing import NamedTuple

import numpy as np

from spinet.compute.compiled import compiled, inlined, inner, inner_sums
from spinet.core.arrays import Flags, Floats
from spinet.maths.ising.solver.patterns import (
    Patterns,
    add_to_codes,
    column_totals,
    cross_products,
    fold_into_columns,
    multiply_codes,
    spread_over_codes,
)
from spinet.maths.vectors import dot, log_from_one

# This keeps a covariate's coefficient finite where it separates a node, and is too weak for more.
COVARIATE_RIDGE = 1e-5

_CONSTANT = 1e-12  # With weights, a constant column's variance is rounding, and not quite 0.
_TILE = 1024  # patterns whose codes stay in the cache between the two passes over them
_MOST_LOG_ODDS = 650.0  # floating point ends at 709


class Regression(NamedTuple):
    patterns: Patterns
    counts: Floats  # the patterns' counts among this node's rows
    totals: Floats  # X'1: the intercept's entry is n
    hits: Floats  # X'y: the intercept's entry is the number of ones
    scales: Floats  # n * SD; 0 without a penalty, and infinite for a column that must stay out
    inflation: Floats  # by item: see `Search`
    factors: Floats  # scratch space, by code
    table: Floats  # scratch space, by code
    odds: Floats  # scratch space, for a tile


@compiled
def regress(
    patterns: Patterns, node: int, usable: Flags, min_sum: int, inflation: Floats
) -> Regression:
    """Set up the regression of `node` on the other `usable` columns."""
    counts = patterns.counts.copy()
    if min_sum > 0 and usable[node]:
        # Where the others sum to min_sum - 1, selection forced this node to be 1.
        is_one = np.full(len(counts), patterns.is_mostly_one[node])
        for i in patterns.rare[patterns.rare_start[node] : patterns.rare_start[node + 1]]:
            is_one[i] = not is_one[i]
        for i in range(len(counts)):
            if is_one[i] and patterns.sums[i] == min_sum:
                counts[i] = 0.0

    size, n_codes = patterns.n_columns, patterns.n_blocks << patterns.width
    totals, hits, scales = np.empty(size), np.empty(size), np.zeros(size)
    table = np.empty(n_codes)
    column_totals(patterns, counts, table, totals)
    cross_products(patterns, node, counts, totals, table, hits)
    for k in range(patterns.n_items):
        spread = totals[k] * (totals[-1] - totals[k])
        may_enter = usable[k] and k != node and spread > _CONSTANT * totals[-1] ** 2
        scales[k] = math.sqrt(spread * inflation[k]) if may_enter else math.inf
    return Regression(
        patterns, counts, totals, hits, scales, inflation, np.empty(n_codes), table, np.empty(_TILE)
    )


@inner
def evaluate(problem: Regression, coefficients: Floats, fitted: Floats, gradient: Floats) -> float:
    """Return the negative log-likelihood; fill in its gradient and each pattern's probability."""
    patterns, counts, table = problem.patterns, problem.counts, problem.table
    covariates, slopes = patterns.covariates, coefficients[patterns.n_items : -1]
    root = _safe_root(coefficients, slopes)
    spread_over_codes(coefficients, 1 / root, patterns.width, problem.factors)
    table[:] = 0.0

    loss = 0.0
    for first in range(0, len(counts), _TILE):
        tile = slice(first, first + _TILE)
        odds, starts = problem.odds[: len(counts[tile])], patterns.code_start[first:]
        # Odds multiply, so without covariates no row needs an exponential.
        multiply_codes(patterns.codes, starts, problem.factors, odds)
        for i in range(len(odds) if len(slopes) else 0):
            odds[i] *= math.exp(dot(covariates[:, first + i], slopes) / root)
        if root == 1:
            loss += _turn_into_expected(odds, counts[tile], fitted[tile])
        else:
            loss += _turn_roots_into_expected(odds, root, counts[tile], fitted[tile])
        add_to_codes(patterns.codes, starts, odds, table)
    fold_into_columns(table, patterns.width, gradient)

    for at, slope in enumerate(slopes):
        loss += COVARIATE_RIDGE * slope**2 / 2
        total = COVARIATE_RIDGE * slope
        for i in range(len(counts)):
            total += covariates[at, i] * counts[i] * fitted[i]
        gradient[patterns.n_items + at] = total
    for k in range(len(gradient)):
        gradient[k] -= problem.hits[k]
        loss -= coefficients[k] * problem.hits[k]
    return loss


@inlined
def _safe_root(coefficients: Floats, of_covariates: Floats) -> float:
    """The root of the odds that cannot overflow. Only near separation is it above 1."""
    highest = lowest = 0.0
    for coefficient in coefficients:
        highest, lowest = highest + max(coefficient, 0.0), lowest + min(coefficient, 0.0)
    for coefficient in of_covariates:  # These can be multiplied by either sign.
        highest, lowest = highest - min(coefficient, 0.0), lowest - max(coefficient, 0.0)
    return max(1.0, highest / _MOST_LOG_ODDS, -lowest / _MOST_LOG_ODDS)


@inner_sums
def _turn_into_expected(odds: Floats, counts: Floats, fitted: Floats) -> float:
    """Replace each pattern's odds by its expected ones. Return the rows' sum of log(1 + odds)."""
    total = 0.0
    for i in range(len(odds)):
        probability = odds[i] / (1.0 + odds[i])
        total += counts[i] * log_from_one(1.0 + odds[i])
        fitted[i], odds[i] = probability, counts[i] * probability
    return total


@inner
def _turn_roots_into_expected(roots: Floats, root: float, counts: Floats, fitted: Floats) -> float:
    """Do as `_turn_into_expected` does, but from roots of the odds, which is slower."""
    total = 0.0
    for i in range(len(roots)):
        log_odds = root * math.log(roots[i])
        smaller = math.exp(-min(abs(log_odds), _MOST_LOG_ODDS))  # of the odds and their inverse
        total += counts[i] * (max(log_odds, 0.0) + math.log1p(smaller))
        fitted[i] = (1.0 if log_odds > 0 else smaller) / (1.0 + smaller)
        roots[i] = counts[i] * fitted[i]
    return total
