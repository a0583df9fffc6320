"""One node's logistic regression: its data, its loss and its gradient.

Coefficients are on the original scale, with the intercept last. Standardising the predictors is
the same as weighting each one's penalty by its SD, which keeps the matrix binary.
"""

import math
from typing import NamedTuple

import numpy as np

from app.arrays import Flags, Floats
from app.compiled import compiled, inner
from app.ising.solver.patterns import (
    Patterns,
    cross_products,
    fold_into_columns,
    spread_over_codes,
)


class Regression(NamedTuple):
    patterns: Patterns
    counts: Floats  # the patterns' counts among this node's rows
    totals: Floats  # X'1: the intercept's entry is n
    hits: Floats  # X'y: the intercept's entry is the number of ones
    scales: Floats  # n * SD; 0 for the intercept, and infinite for a column that must stay out
    factors: Floats  # scratch space, by code
    table: Floats  # scratch space, by code


@compiled
def regress(patterns: Patterns, node: int, usable: Flags, min_sum: int) -> Regression:
    """Set up the regression of `node` on the other `usable` columns."""
    counts = patterns.counts.copy()
    if min_sum > 0 and usable[node]:
        # Where the others sum to min_sum - 1, selection forced this node to be 1.
        for at in range(patterns.holder_start[node], patterns.holder_start[node + 1]):
            if patterns.sums[patterns.holders[at]] == min_sum:
                counts[patterns.holders[at]] = 0.0

    size, n_codes = patterns.n_columns, patterns.n_blocks << patterns.width
    totals, hits, scales = np.empty(size), np.empty(size), np.zeros(size)
    table = np.empty(n_codes)
    cross_products(patterns, size - 1, counts, table, totals)
    cross_products(patterns, node, counts, table, hits)
    for k in range(size - 1):
        scale = math.sqrt(totals[k] * (totals[-1] - totals[k]))
        scales[k] = scale if usable[k] and k != node and scale > 0 else math.inf
    return Regression(patterns, counts, totals, hits, scales, np.empty(n_codes), table)


@inner
def evaluate(problem: Regression, coefficients: Floats, fitted: Floats, gradient: Floats) -> float:
    """Return the negative log-likelihood; fill in its gradient and each pattern's probability."""
    codes, code_start = problem.patterns.codes, problem.patterns.code_start
    counts, factors, table = problem.counts, problem.factors, problem.table
    spread_over_codes(coefficients, problem.patterns.width, factors)
    table[:] = 0.0

    # Odds multiply, so no row needs an exponential, and many rows share one logarithm.
    loss, product = 0.0, 1.0
    for i in range(len(counts)):
        odds = 1.0
        for at in range(code_start[i], code_start[i + 1]):
            odds *= factors[codes[at]]
        fitted[i] = odds / (1.0 + odds)
        if counts[i] == 1.0 and odds < 1e100:
            product *= 1.0 + odds
            if product > 1e200:
                loss += math.log(product)
                product = 1.0
        else:
            loss += counts[i] * math.log(1.0 + odds)
    loss += math.log(product)

    for i in range(len(counts)):
        expected = counts[i] * fitted[i]
        for at in range(code_start[i], code_start[i + 1]):
            table[codes[at]] += expected
    fold_into_columns(table, problem.patterns.width, gradient)

    for k in range(len(gradient)):
        gradient[k] -= problem.hits[k]
        loss -= coefficients[k] * problem.hits[k]
    return loss
