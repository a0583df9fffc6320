"""A directed network with loops: how each column goes with each column of the row below."""

from dataclasses import dataclass

import numpy as np

from spinet.maths.gaussian.model import NumberRows
from spinet.maths.graphs.centrality import DIRECTED
from spinet.maths.settings import Settings
from spinet.networks.models.base import Estimate, NetworkModel


@dataclass(frozen=True)
class Lags:
    weights: np.ndarray


class ToyRows(NumberRows):
    """Each row holds its own values, and then those of the row below."""

    @property
    def shape(self):
        return len(self.values), self.values.shape[1] // 2

    def __add__(self, below):
        return ToyRows(np.vstack([self.values, below.values]))

    def take(self, rows):
        return ToyRows(self.values[rows])

    def with_columns(self, order):
        return ToyRows(self.values[:, [*order, *np.add(order, self.shape[1])]])

    def lack_variance(self):
        return super().lack_variance()[: self.shape[1]]


class Toy(NetworkModel):
    title = "Toy network"
    methods = ("toy",)
    settings_class, parameters_class, rows_classes = Settings, Lags, (ToyRows,)
    takes = "ordered"
    directed = loops = True
    centralities = DIRECTED

    def rows(self, plan, settings):
        values = plan.matrix()
        return ToyRows(np.hstack([values, np.roll(values, -1, axis=0)]))

    def estimate(self, rows, design, names, settings, threads):
        return Estimate(Lags(self.refit(rows, design, settings, threads)[0]), {}, [])

    def refit(self, rows, design, settings, threads):
        p = rows.shape[1]
        return np.corrcoef(rows.values.T)[:p, p:].copy(), rows.lack_variance()

    def is_sound(self, parameters, network):
        return np.abs(parameters.weights).max() <= 1

    def describe(self, network):
        return "We correlated each row with the next."
