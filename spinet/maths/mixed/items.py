"""Items as the outcomes and the predictors of regressions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spinet.core.arrays import Floats, Integers
from spinet.maths.mixed.regression import Regression
from spinet.maths.settings import Kind

GAP = -1


@dataclass(frozen=True, eq=False)
class Item:
    """An item in a form that is free of how its values were numbered, reversed or scaled."""

    kind: Kind
    codes: Integers  # by row: its position among the levels, or GAP
    levels: Floats  # the values that occur, in the order of their codes
    shares: Floats  # by level

    @staticmethod
    def of(values: Floats, kind: Kind, weights: Floats) -> "Item":
        """It must have two values at least. The first two that occur decide its direction."""
        is_known = ~np.isnan(values)
        levels, firsts, found = np.unique(values[is_known], return_index=True, return_inverse=True)
        order = np.argsort(firsts)
        if kind != "category":
            order = np.arange(len(levels))[:: 1 if order[0] < order[1] else -1]
        codes = np.full(len(values), GAP)
        codes[is_known] = np.argsort(order)[found]
        return Item(kind, codes, levels[order], np.empty(0)).with_codes(codes, weights)

    def with_codes(self, codes: Integers, weights: Floats) -> "Item":
        totals = np.bincount(codes + 1, weights, minlength=len(self.levels) + 1)[1:]
        return replace(self, codes=codes, shares=totals / totals.sum())

    @property
    def sign(self) -> float:
        """-1 if its statistic falls as its value rises."""
        return -1.0 if self.kind != "category" and self.levels[0] > self.levels[1] else 1.0

    @cached_property
    def statistics(self) -> Floats:
        """(levels, width): uncorrelated, with a mean of 0 and an SD of 1.

        A category has one for each level but the last. They span its centred indicators.
        """
        if self.kind == "category":
            roots = np.sqrt(self.shares)[:, None]
            basis, _ = np.linalg.qr(np.hstack([roots, np.eye(len(roots))[:, :-1]]))
            return np.asarray(basis[:, 1:] / roots)
        values = self.sign * self.levels / np.abs(self.levels).max()  # No square can overflow.
        values -= self.shares @ values
        return np.asarray(values / math.sqrt(self.shares @ values**2))[:, None]

    @cached_property
    def scores(self) -> Floats:
        """Those of its regression."""
        return np.eye(len(self.levels)) if self.kind == "category" else self.statistics

    def columns(self) -> Floats:
        """(width, n): each row's statistics, and 0 for a gap."""
        columns: Floats = np.vstack([self.statistics, 0 * self.statistics[0]]).T[:, self.codes]
        return columns


class Conditional(NamedTuple):
    """An item's distribution given the predictors, from its regression."""

    item: Item
    slopes: Floats  # (P, K)
    intercepts: Floats

    @staticmethod
    def of(item: Item, coefficients: Floats, n_predictors: int) -> "Conditional":
        n_slopes = n_predictors * item.scores.shape[1]
        slopes = coefficients[:n_slopes].reshape(n_predictors, item.scores.shape[1])
        return Conditional(item, slopes, coefficients[n_slopes:])

    def chances(self, columns: Floats) -> Floats:
        """(levels, n), for an item that is no number."""
        logits = self.item.scores @ (self.slopes.T @ columns) + self.intercepts[:, None]
        odds: Floats = np.exp(logits - logits.max(axis=0))
        odds /= odds.sum(axis=0)
        return odds

    def means(self, columns: Floats) -> Floats:
        """(width, n): the expected value of its statistics."""
        if self.item.kind == "number":
            return np.asarray(self.slopes.T @ columns + self.intercepts)
        return np.asarray(self.item.statistics.T @ self.chances(columns))


@dataclass(frozen=True, eq=False)
class Predictors:
    """The statistics of some items, and below them the covariates."""

    columns: Floats  # (P, n)
    starts: Integers  # Item j has the columns from starts[j] to starts[j + 1].
    weights: Floats  # by row

    @staticmethod
    def of(items: Sequence[Item], covariates: Floats, weights: Floats) -> "Predictors":
        starts = np.cumsum([0, *(item.statistics.shape[1] for item in items)])
        columns = np.empty((starts[-1] + covariates.shape[1], len(weights)))
        for item, (start, end) in zip(items, pairwise(starts), strict=True):
            columns[start:end] = item.columns()
        columns[starts[-1] :] = covariates.T
        return Predictors(columns, starts, np.ascontiguousarray(weights, float))

    def block(self, item: int) -> slice:
        return slice(self.starts[item], self.starts[item + 1])

    def regression(self, outcome: Item, inflation: Floats) -> Regression:
        """Set up a regression on the items and the covariates.

        An item's slopes count `inflation` times in the EBIC, and their penalty grows by its root.
        So 0 leaves the item unpenalised, as the covariates are, and infinity bars it.
        """
        widths, n_outputs = np.diff(self.starts), outcome.scores.shape[1]
        starts = np.append(self.starts, len(self.columns)) * n_outputs
        penalties = np.append(np.sqrt(widths * inflation), 0)
        n_intercepts = 1 if outcome.kind == "number" else len(outcome.levels)
        is_free = np.append(np.repeat(penalties == 0, np.diff(starts)), np.ones(n_intercepts, bool))
        return Regression(
            self.columns,
            self.weights,
            outcome.codes,
            np.ascontiguousarray(outcome.scores),
            outcome.kind == "number",
            starts,
            penalties,
            np.append(widths * outcome.statistics.shape[1] * inflation, 0),
            np.flatnonzero(is_free),
        )


def draw_codes(odds: Floats, uniforms: Floats) -> Integers:
    """Draw a level for each column of the (levels, n) odds."""
    totals = odds.cumsum(axis=0)
    codes: Integers = (totals[:-1] < uniforms * totals[-1]).sum(axis=0)
    return codes


def nearest_codes(item: Item, statistics: Floats) -> Integers:
    """Find the levels of a number that are nearest to these values of its statistic."""
    known = item.statistics[:, 0]
    return np.searchsorted((known[1:] + known[:-1]) / 2, statistics)
