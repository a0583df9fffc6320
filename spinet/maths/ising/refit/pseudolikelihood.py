"""The sum of all nodes' regression losses, with one weight for each pair.

Coefficients are laid out as in the solver, and `support` flags those that may move. Each weight
has a normal prior with mean 0, which keeps it finite under separation.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import cg

from spinet.compute.compiled import compiled
from spinet.core.arrays import Flags, Floats, Integers
from spinet.maths.ising.solver.choice import Search
from spinet.maths.ising.solver.likelihood import evaluate, regress
from spinet.maths.ising.solver.patterns import Patterns, column_totals, cross_products

_MAX_STEPS = 50
_MAX_HALVINGS = 30
_THRESHOLD_PRECISION = 1e-6  # keeps the Hessian invertible


class Expansion(NamedTuple):
    """The loss and its derivatives at a point."""

    coefficients: Floats
    loss: float
    gradients: Floats
    products: Floats  # the rows of each node's Hessian that are in its support, node after node


@dataclass(frozen=True)
class Pseudolikelihood:
    patterns: Patterns
    search: Search
    support: Flags
    variance: float  # of the prior

    def minimise(self, start: Floats, tolerance: float) -> Expansion:
        """Take Newton steps until one promises to gain less than `tolerance`."""
        numbers = self._parameter_numbers()
        point = self._expand(start * self.support)
        for _ in range(_MAX_STEPS):
            step = self._newton_step(point, numbers)
            if -np.sum(step * point.gradients) < tolerance:
                break
            for halvings in range(_MAX_HALVINGS):
                trial = self._expand(point.coefficients + step / 2**halvings)
                if trial.loss < point.loss:
                    break
            else:
                break  # what is left to gain is below rounding
            point = trial
        return point

    def evidence(self, point: Expansion) -> tuple[Floats, Floats]:
        """Each pair's score at a weight of 0, and its information, given all the other edges.

        Both are means over the pair's two regressions, which hold the same evidence twice.
        """
        scores, information = np.zeros((2, *self.support.shape))
        by_node = np.split(point.products, self.support.sum(axis=1).cumsum()[:-1])
        for node in np.flatnonzero(self.support[:, -1]):
            active, products, gradient = self.support[node], by_node[node], point.gradients[node]
            prior = self._precisions()[active]
            inverse = np.linalg.inv(products[:, active] + np.diag(prior))
            explained = inverse @ products
            scores[node] = gradient[active] @ explained - gradient
            information[node] = products[-1] - (products * explained).sum(axis=0)
            optimum = point.coefficients[node, active] - inverse @ gradient[active]
            scores[node, active] = optimum / inverse.diagonal()
            information[node, active] = 1 / inverse.diagonal() - prior
        inflation = self.search.inflation * self.search.design_effects[:, None]
        return _both_ways(scores, inflation), _both_ways(information, inflation).clip(min=0)

    def _precisions(self) -> Floats:
        is_weight = np.arange(self.patterns.n_columns) < self.patterns.n_items
        return np.where(is_weight, 1 / self.variance, _THRESHOLD_PRECISION)

    def _expand(self, coefficients: Floats) -> Expansion:
        loss, gradients, products = _derivatives(
            self.patterns, self.search, coefficients, self.support
        )
        pull = self._precisions() * coefficients
        loss += float(np.sum(pull * coefficients)) / 2
        return Expansion(coefficients, loss, gradients + pull, products)

    def _parameter_numbers(self) -> Integers:
        """Both ends of an edge get the same number."""
        once = np.triu(self.support)
        numbers: Integers = once.cumsum().reshape(once.shape) * once
        numbers[:, : len(once)] += numbers[:, : len(once)].T
        return numbers - 1

    def _newton_step(self, point: Expansion, numbers: Integers) -> Floats:
        nodes, columns = np.nonzero(self.support)
        parameters = numbers[nodes, columns]
        rows, others = np.nonzero(self.support[nodes])
        entries = point.products[rows, others]
        entries += (others == columns[rows]) * self._precisions()[others]
        hessian = sparse.csr_array((entries, (parameters[rows], numbers[nodes[rows], others])))
        gradient = np.bincount(parameters, point.gradients[nodes, columns])
        # A direct solver would fill the matrix in.
        step, _ = cg(hessian, -gradient, rtol=1e-3, M=sparse.diags_array(1 / hessian.diagonal()))
        return np.where(self.support, step[numbers], 0.0)


def _both_ways(by_node: Floats, inflation: Floats) -> Floats:
    deflated = by_node[:, : len(by_node)] / inflation
    return (deflated + deflated.T) / 2


@compiled
def _derivatives(
    patterns: Patterns, search: Search, coefficients: Floats, support: Flags
) -> tuple[float, Floats, Floats]:
    gradients, products = np.zeros(support.shape), np.empty((support.sum(), support.shape[1]))
    loss, row, weights = 0.0, 0, np.empty(len(patterns.counts))
    totals = np.empty(support.shape[1])
    for node in range(len(support)):
        if not support[node, -1]:
            continue
        problem = regress(patterns, node, search.usable, search.min_sum, search.inflation[node])
        loss += evaluate(problem, coefficients[node], weights, gradients[node])
        for i in range(len(weights)):
            weights[i] *= (1.0 - weights[i]) * problem.counts[i]
        column_totals(patterns, weights, problem.table, totals)
        for column in range(support.shape[1]):
            if support[node, column]:
                cross_products(patterns, column, weights, totals, problem.table, products[row])
                row += 1
    return loss, gradients, products
