"""How the rows of a study came about. All resampling, subsampling and permuting follows from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spinet.core.arrays import Flags, Integers


class Draw(NamedTuple):
    """Some rows of a study, with their own design."""

    rows: Integers  # their positions, which may repeat
    design: "Design"


@dataclass(frozen=True, eq=False)
class Design:
    """Rows that belong together form a cluster, and a draw takes or leaves a cluster whole."""

    n_rows: int
    clusters: Integers | None = None  # By row, numbered from 0. None makes each row a cluster.

    @property
    def n_clusters(self) -> int:
        return self.n_rows if self.clusters is None else len(self._sizes)

    def take(self, rows: Integers | Flags) -> "Design":
        positions = np.arange(self.n_rows)[rows]
        if self.clusters is None:
            return Design(len(positions))
        return Design(len(positions), np.unique(self.clusters[positions], return_inverse=True)[1])

    def resample(self, rng: np.random.Generator) -> Draw:
        """Draw as many clusters as there are, with replacement."""
        return self._of_clusters(rng.integers(self.n_clusters, size=self.n_clusters))

    def subsample(self, share: float, rng: np.random.Generator) -> Draw:
        """Draw this share of the clusters, without replacement."""
        n_kept = max(1, round(self.n_clusters * share))
        return self._of_clusters(rng.permutation(self.n_clusters)[:n_kept])

    def permute(self, groups: Integers, rng: np.random.Generator) -> list[Draw]:
        """Deal out the rows' group labels anew, and return the rows of each group.

        Clusters that lie in one group exchange their labels with each other. The rows of a cluster
        that spans several groups exchange theirs within it. `groups` are numbered from 0.
        """
        if self.clusters is None:
            permuted = groups[rng.permutation(self.n_rows)]
        else:
            permuted = self._permute_clusters(self.clusters, groups, rng)
        members = (np.flatnonzero(permuted == group) for group in range(groups.max() + 1))
        return [Draw(rows, self.take(rows)) for rows in members]

    def _permute_clusters(
        self, clusters: Integers, groups: Integers, rng: np.random.Generator
    ) -> Integers:
        by_cluster = groups[self._order]
        labels = np.minimum.reduceat(by_cluster, self._starts)
        is_split = labels < np.maximum.reduceat(by_cluster, self._starts)
        labels[~is_split] = rng.permutation(labels[~is_split])

        # This is the Fisher-Yates shuffle, run in all split clusters at once.
        for place in range(1, self._sizes.max(initial=0, where=is_split)):
            rows = self._starts[is_split & (self._sizes > place)] + place
            partners = rows - (rng.random(len(rows)) * (place + 1)).astype(int)
            by_cluster[rows], by_cluster[partners] = by_cluster[partners], by_cluster[rows]
        shuffled = np.empty_like(groups)
        shuffled[self._order] = by_cluster
        return np.where(is_split[clusters], shuffled, labels[clusters])

    def _of_clusters(self, chosen: Integers) -> Draw:
        if self.clusters is None:
            return Draw(chosen, self.take(chosen))
        sizes = self._sizes[chosen]
        places = np.arange(sizes.sum()) - np.repeat(sizes.cumsum() - sizes, sizes)
        rows = self._order[np.repeat(self._starts[chosen], sizes) + places]
        # A cluster that is drawn twice counts as two.
        return Draw(rows, Design(len(rows), np.repeat(np.arange(len(chosen)), sizes)))

    @cached_property
    def _order(self) -> Integers:
        """The rows, sorted by cluster."""
        return np.argsort(np.asarray(self.clusters), kind="stable")

    @cached_property
    def _sizes(self) -> Integers:
        return np.bincount(np.asarray(self.clusters))

    @cached_property
    def _starts(self) -> Integers:
        """Where each cluster begins in `_order`."""
        starts: Integers = self._sizes.cumsum() - self._sizes
        return starts
