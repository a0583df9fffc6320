"""The two methods that count labels among a row's nearest training rows."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit

from spinet.compute.threads import Threads
from spinet.core.arrays import Flags, Floats, Integers, Matrix, blocks
from spinet.maths.multilabel.anchors import Anchors
from spinet.maths.multilabel.model import Decision, Fit, Model
from spinet.maths.multilabel.scaling import range_scaling

N_NEIGHBOURS = 10
_SMOOTHING = 1.0
_CERTAIN = 20.0  # the log-odds of a constant label


@dataclass(frozen=True, eq=False)
class Neighbours:
    anchors: Anchors
    labels: sparse.csr_array  # (N, K)
    count: int

    @staticmethod
    def fit(features: sparse.csr_array, labels: Flags) -> "Neighbours":
        scaling = range_scaling(features)
        count = min(N_NEIGHBOURS, len(labels) - 1)
        return Neighbours(
            Anchors(scaling, scaling(features)), sparse.csr_array(labels, dtype=np.int8), count
        )

    def __call__(self, features: Matrix, training_rows: Integers | None = None) -> Integers:
        """(n, K): how many of each row's neighbours have each label."""
        # Rounded, so that the batch that a row comes in cannot break a tie.
        distances = self.anchors.squared_distances(self.anchors.scaling(features)).round(9)
        if training_rows is not None:
            distances[np.arange(len(training_rows)), training_rows] = np.inf
        nearest = np.argpartition(distances, self.count - 1, axis=1)[:, : self.count]
        flags = self.labels[nearest.ravel()].toarray()
        counts: Integers = flags.reshape(*nearest.shape, -1).sum(axis=1, dtype=np.int8)
        return counts

    def among_themselves(self, features: sparse.csr_array, threads: Threads) -> Integers:
        """Count among the training rows, none of which is its own neighbour."""
        rows = np.arange(features.shape[0])
        parts = blocks(len(rows), self.cells_per_row)
        return np.concatenate(threads.map(lambda part: self(features[part], rows[part]), parts))

    @property
    def cells_per_row(self) -> int:
        return max(self.anchors.cells_per_row, self.count * self.labels.shape[1])


@dataclass(frozen=True, eq=False)
class MlKnn:
    neighbours: Neighbours
    posteriors: Floats  # (neighbours + 1, K): P(label) given how many of them have it

    @property
    def cells_per_row(self) -> int:
        return self.neighbours.cells_per_row

    def __call__(self, features: Matrix) -> Floats:
        return np.take_along_axis(self.posteriors, self.neighbours(features), axis=0)


@dataclass(frozen=True, eq=False)
class Iblr:
    neighbours: Neighbours
    weights: Floats  # (K, K): column j is label j's regression
    intercepts: Floats

    @property
    def cells_per_row(self) -> int:
        return self.neighbours.cells_per_row

    def __call__(self, features: Matrix) -> Floats:
        evidence = _evidence(self.neighbours(features), self.neighbours.count)
        probabilities: Floats = expit(evidence @ self.weights + self.intercepts)
        return probabilities


def train_mlknn(
    features: sparse.csr_array, labels: Flags, rng: np.random.Generator, threads: Threads
) -> Fit:
    """Zhang and Zhou 2007."""
    neighbours = Neighbours.fit(features, labels)
    counts = neighbours.among_themselves(features, threads)

    def joint(rows: Flags) -> Floats:
        tallies = [np.sum(rows & (counts == n), axis=0) for n in range(neighbours.count + 1)]
        smoothed = _SMOOTHING + np.array(tallies)
        weights: Floats = (_SMOOTHING + rows.sum(axis=0)) * smoothed / smoothed.sum(axis=0)
        return weights

    present, absent = joint(labels), joint(~labels)
    model = Model(MlKnn(neighbours, present / (present + absent)), Decision.at(0.5, labels))
    return Fit(
        model, {"n_neighbours": neighbours.count, "smoothing": _SMOOTHING, "score_threshold": 0.5}
    )


def train_iblr(
    features: sparse.csr_array, labels: Flags, rng: np.random.Generator, threads: Threads
) -> Fit:
    """Cheng and Hullermeier 2009. A light ridge keeps a rare label's regression finite."""
    from sklearn.linear_model import LogisticRegression

    neighbours, decision = Neighbours.fit(features, labels), Decision.at(0.5, labels)
    counts = neighbours.among_themselves(features, threads.stage(0, 50))
    evidence = _evidence(counts, neighbours.count)
    n_labels = labels.shape[1]
    weights, intercepts = np.zeros((n_labels, n_labels)), _CERTAIN * decision.constants
    for label in np.flatnonzero(decision.constants == 0):
        regression = LogisticRegression(solver="newton-cg", tol=1e-6).fit(
            evidence, labels[:, label]
        )
        weights[:, label], intercepts[label] = regression.coef_[0], regression.intercept_[0]
        threads.stage(50, 100).progress(int(label) + 1, n_labels)
    model = Model(Iblr(neighbours, weights, intercepts), decision)
    return Fit(model, {"n_neighbours": neighbours.count, "score_threshold": 0.5})


def _evidence(counts: Integers, n_neighbours: int) -> sparse.csr_array:
    """Each label's share, on the paper's scale: +1 for a neighbour that has it, -1 for another."""
    return sparse.csr_array(counts) * (2 / n_neighbours)
