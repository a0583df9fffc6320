"""A network of plain correlations, from any numbers."""

from dataclasses import dataclass

import numpy as np

from spinet.networks.model import CodedRows, Estimate, NetworkModel


@dataclass(frozen=True)
class Numbers:
    values: np.ndarray

    @property
    def shape(self):
        return self.values.shape

    def __len__(self):
        return len(self.values)

    def __add__(self, below):
        return Numbers(np.vstack([self.values, below.values]))

    def take(self, rows):
        return Numbers(self.values[rows])

    def with_columns(self, order):
        return Numbers(self.values[:, order])

    def lack_variance(self):
        return self.values.std(axis=0) == 0


@dataclass(frozen=True)
class Correlations:
    weights: np.ndarray


def code(items, missing):
    values = np.column_stack([column.dense() for column in items.columns])
    return CodedRows(Numbers(values), np.ones(len(values), bool), [])


def correlate(rows):
    upper = np.triu(np.corrcoef(rows.values.T), 1)
    return upper + upper.T


TOY = NetworkModel(
    title="Correlation network",
    methods=("correlation",),
    stored_classes=(Numbers, Correlations),
    code=code,
    check=lambda rows, settings: None,
    estimate=lambda rows, names, settings, threads: Estimate(Correlations(correlate(rows)), {}, []),
    refit=lambda rows, settings, threads: (correlate(rows), rows.lack_variance()),
    rebuild=lambda network: Correlations(network.weights()),
    describe=lambda graph: "We correlated the items.",
    references={},
)
