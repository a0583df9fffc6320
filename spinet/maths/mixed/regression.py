"""One node's regression, for any kind of outcome: its loss, its gradient and its Hessian.

The predictors z give K linear predictors, eta = B'z. An outcome with C values then has

    P(c) proportional to exp(mu_c + s_c . eta),

where s_c is the row of `scores` for the value c. For a rating K is 1, and s_c is the value itself,
which gives the adjacent-category model, and with two values the logistic one. For a category the
scores are the identity, which gives the multinomial model. A number has the loss (y - mu - eta)^2
/ 2 instead. The coefficients are B row by row, and then the intercepts mu.
"""

import math
from typing import NamedTuple

import numpy as np

from spinet.compute.compiled import compiled, inner
from spinet.core.arrays import Floats, Integers
from spinet.maths.vectors import add_multiple, bounded_exp, dot, log_from_one

RIDGE = 1e-5  # It keeps an unpenalised slope finite where its predictor separates the outcome.
TILE = 512  # rows whose predictors stay in the cache between the two passes over them


class Regression(NamedTuple):
    predictors: Floats  # (P, n), centred
    weights: Floats  # by row
    codes: Integers  # by row: the outcome's value, as a row of `scores`
    scores: Floats  # (C, K). With K = 1 they rise.
    is_linear: bool
    starts: Integers  # Group g has the coefficients from starts[g] to starts[g + 1].
    penalties: Floats  # by group: a factor on lambda, which is 0 for none and infinite to bar it
    sizes: Floats  # by group: how many slopes it counts as in the EBIC
    free: Integers  # the coefficients with no penalty, which end with the intercepts


@inner
def evaluate(
    problem: Regression, coefficients: Floats, chances: Floats, work: Floats, gradient: Floats
) -> float:
    """Return the loss. Fill in its gradient, and the (C, n) chances unless the outcome is linear.

    `work` is scratch space of shape (K + 2, TILE).
    """
    n_outputs, n_slopes = problem.scores.shape[1], problem.starts[-1]
    loss = 0.0
    gradient[:] = 0.0
    for first in range(0, len(problem.weights), TILE):
        last = min(first + TILE, len(problem.weights))
        work[:] = 0.0
        for at in range(n_slopes):
            if coefficients[at]:
                column = problem.predictors[at // n_outputs, first:last]
                add_multiple(work[at % n_outputs], coefficients[at], column)
        # Each linear predictor is replaced by the loss's derivative with respect to it.
        intercepts, of_intercepts = coefficients[n_slopes:], gradient[n_slopes:]
        if problem.is_linear:
            loss += _squared_errors(problem, first, last, intercepts[0], work[0], of_intercepts)
        else:
            loss += _log_losses(problem, first, last, intercepts, chances, work, of_intercepts)
        for at in range(n_slopes):
            gradient[at] += dot(
                work[at % n_outputs], problem.predictors[at // n_outputs, first:last]
            )
    for at in problem.free:
        if at < n_slopes:
            loss += RIDGE * coefficients[at] ** 2 / 2
            gradient[at] += RIDGE * coefficients[at]
    return loss


@inner
def _squared_errors(
    problem: Regression, first: int, last: int, intercept: float, eta: Floats, gradient: Floats
) -> float:
    loss = 0.0
    for i in range(first, last):
        error = intercept + eta[i - first] - problem.scores[problem.codes[i], 0]
        eta[i - first] = problem.weights[i] * error
        gradient[0] += problem.weights[i] * error
        loss += problem.weights[i] * error**2 / 2
    return loss


@inner
def _log_losses(
    problem: Regression,
    first: int,
    last: int,
    intercepts: Floats,
    chances: Floats,
    work: Floats,
    gradient: Floats,
) -> float:
    scores, weights, codes = problem.scores, problem.weights[first:last], problem.codes[first:last]
    (n_values, n_outputs), n_rows, totals = scores.shape, last - first, work[-1]
    if n_outputs == 1:
        _odds_of_rating(scores[:, 0], intercepts, work, chances, first, last)
    else:
        _odds_of_category(intercepts, work, chances, first, last)
    for c in range(n_values):
        add_multiple(totals, 1.0, chances[c, first:last])

    surprises = work[-2]
    for i in range(n_rows):
        surprises[i] = chances[np.uint64(codes[i]), np.uint64(first + i)]
        gradient[np.uint64(codes[i])] -= weights[i]
    for k in range(n_outputs):
        for i in range(n_rows):
            work[k, i] = -weights[i] * scores[np.uint64(codes[i]), k]
    for i in range(n_rows):
        surprises[i] = log_from_one(totals[i] / surprises[i])
        totals[i] = 1.0 / totals[i]
    # The logarithm does not notice an overflow, but the sum of the chances does.
    loss = dot(surprises, weights)
    for c in range(n_values):
        of_value, expected = chances[c, first:last], work[-2]
        for i in range(n_rows):
            of_value[i] *= totals[i]
            expected[i] = weights[i] * of_value[i]
        total = dot(weights, of_value)
        gradient[c], loss = gradient[c] + total, loss + 0 * total
        for k in range(n_outputs):
            if scores[c, k]:
                add_multiple(work[k], scores[c, k], expected[:n_rows])
    return loss


@inner
def _odds_of_rating(
    scores: Floats, intercepts: Floats, work: Floats, odds: Floats, first: int, last: int
) -> None:
    """Each value's odds are those of the one before times a step, which equal gaps can share."""
    eta, steps, gap, n_rows = work[0], work[1], 0.0, last - first
    odds[0, first:last] = 1.0
    for c in range(1, len(scores)):
        if abs(scores[c] - scores[c - 1] - gap) > 1e-13:
            gap = scores[c] - scores[c - 1]
            for i in range(n_rows):
                steps[i] = bounded_exp(gap * eta[i])
        factor = math.exp(intercepts[c] - intercepts[c - 1])
        below, above = odds[c - 1, first:last], odds[c, first:last]
        for i in range(n_rows):
            above[i] = below[i] * (factor * steps[i])


@inner
def _odds_of_category(intercepts: Floats, eta: Floats, odds: Floats, first: int, last: int) -> None:
    for c in range(len(intercepts)):
        of_value, own, intercept = odds[c, first:last], eta[c], intercepts[c]
        for i in range(last - first):
            of_value[i] = bounded_exp(intercept + own[i])


@compiled
def fill_hessian(problem: Regression, chances: Floats, hessian: Floats) -> None:
    """It is the sum over rows of the covariance of (z s_c, the indicator of c) under P(c)."""
    (n_predictors, n_rows), n_outputs = problem.predictors.shape, problem.scores.shape[1]
    n_slopes = problem.starts[-1]
    hessian[:] = 0.0
    for first in range(0, n_rows, TILE):
        last = min(first + TILE, n_rows)
        plain = np.zeros((n_predictors, last - first))
        weighted = np.empty((n_predictors, last - first))
        work, ones = np.empty((3, last - first)), np.ones(last - first)
        curvatures = work[0]
        for j in range(n_predictors):
            add_multiple(plain[j], 1.0, problem.predictors[j, first:last])
        for a in range(len(hessian) - n_slopes + n_outputs):
            row = n_slopes + a - n_outputs
            for b in range(a + 1):
                _covariances(problem, chances, a, b, first, work)
                if a < n_outputs:
                    _weigh(plain, curvatures, weighted)
                    _add_block(hessian, np.dot(weighted, plain.T), a, b, n_outputs)
                elif b < n_outputs:
                    for j in range(n_predictors):
                        _add(hessian, row, j * n_outputs + b, dot(curvatures, plain[j]))
                else:
                    _add(hessian, row, n_slopes + b - n_outputs, dot(curvatures, ones))
    for at in problem.free:
        hessian[at, at] += RIDGE


@inner
def _weigh(columns: Floats, weights: Floats, out: Floats) -> None:
    for j in range(len(columns)):
        for i in range(len(weights)):
            out[j, i] = weights[i] * columns[j, i]


@inner
def _add_block(hessian: Floats, products: Floats, a: int, b: int, n_outputs: int) -> None:
    for j in range(len(products)):
        for k in range(len(products) if a > b else j + 1):
            _add(hessian, j * n_outputs + a, k * n_outputs + b, products[j, k])


@inner
def _covariances(
    problem: Regression, chances: Floats, a: int, b: int, first: int, work: Floats
) -> None:
    """Set work[0] to each row's weight times the covariance of two statistics.

    They are numbered with the scores first, and then the indicators.
    """
    (n_values, n_outputs), tile = problem.scores.shape, slice(first, first + work.shape[1])
    product, mean_a, mean_b, weights = work[0], work[1], work[2], problem.weights[tile]
    work[:] = 0.0
    if problem.is_linear:
        add_multiple(product, 1.0, weights)
        return
    for c in range(n_values):
        of_a = problem.scores[c, a] if a < n_outputs else 1.0 * (c == a - n_outputs)
        of_b = problem.scores[c, b] if b < n_outputs else 1.0 * (c == b - n_outputs)
        for total, factor in ((product, of_a * of_b), (mean_a, of_a), (mean_b, of_b)):
            if factor:
                add_multiple(total, factor, chances[c, tile])
    for i in range(len(weights)):
        product[i] = weights[i] * (product[i] - mean_a[i] * mean_b[i])


@inner
def _add(symmetric: Floats, j: int, k: int, value: float) -> None:
    symmetric[j, k] += value
    symmetric[k, j] += value * (j != k)
