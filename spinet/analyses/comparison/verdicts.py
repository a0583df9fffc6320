"""From the groups' networks in every permutation to the tests of a comparison."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from spinet.analyses.common.resampling import Refitting, Snapshot
from spinet.core.arrays import Floats
from spinet.maths.multiple_tests import Adjustment, corrected_p_values, p_values

Fields = dict[str, Any]


class _Tests(NamedTuple):
    """Tests of one kind. The arrays have an entry for each."""

    columns: dict[str, Floats]

    def at(self, *position: int) -> Fields:
        return {name: values[position].tolist() for name, values in self.columns.items()}


@dataclass(frozen=True)
class Permuted:
    """The arrays go by split, with the observed one first, and then by group."""

    edges: Floats  # and then by pair of nodes
    strengths: Floats
    centralities: Floats  # and then by measure and by tested node
    tested_edges: list[int]
    ends: list[Fields]  # of the tested edges
    ids: list[str]  # of the tested nodes
    measures: Sequence[str]

    @staticmethod
    def of(
        splits: list[list[Snapshot]],
        refitting: Refitting,
        ids: list[str],
        edges: list[int],
        nodes: list[int],
    ) -> "Permuted":
        pairs = list(refitting.pairs)
        weights = np.array([[group.edges for group in split] for split in splits])
        return Permuted(
            weights,
            np.abs(weights) @ np.array([j != k for j, k in pairs], float),  # Loops do not count.
            np.array([[group.centralities[:, nodes] for group in split] for split in splits]),
            edges,
            [{"source": ids[pairs[at][0]], "target": ids[pairs[at][1]]} for at in edges],
            [ids[j] for j in nodes],
            refitting.measures,
        )

    def verdicts(self, names: Sequence[str], adjustment: Adjustment) -> Fields:
        """Give the overall tests, and each pair's. With two groups, they are the same."""
        couples = list(combinations(range(len(names)), 2))
        largest = np.column_stack(
            [np.abs(self.edges[:, a] - self.edges[:, b]).max(axis=1) for a, b in couples]
        )
        structure = _Tests(
            {
                "statistic": largest[0],
                "p_value": p_values(largest),
                "p_adjusted": corrected_p_values(largest[..., None], adjustment)[:, 0],
            }
        )
        kinds = self.strengths[..., None], self.edges[..., self.tested_edges], self.centralities
        by_couple = [_of_couples(values, couples, adjustment) for values in kinds]
        pairs = [
            {"name_a": names[a], "name_b": names[b], "structure": structure.at(at)}
            | self._listed(by_couple, at)
            for at, (a, b) in enumerate(couples)
        ]
        overall = self._listed(
            list(map(_of_ranges, kinds, by_couple)) if len(couples) > 1 else by_couple, 0
        )
        del overall["global_strength"]["p_adjusted"]
        ranges = largest.max(axis=1)
        return overall | {
            "structure": {"statistic": ranges[0], "p_value": p_values(ranges)},
            "pairs": pairs,
        }

    def _listed(self, tests: list[_Tests], couple: int) -> Fields:
        strength, edges, nodes = tests
        of_strength = strength.at(couple, 0)
        return {
            "global_strength": of_strength | {"statistic": abs(of_strength["difference"])},
            "edges": [ends | edges.at(couple, at) for at, ends in enumerate(self.ends)],
            "nodes": [
                {"id": name}
                | {measure: nodes.at(couple, m, j) for m, measure in enumerate(self.measures)}
                for j, name in enumerate(self.ids)
            ],
        }


def _of_couples(values: Floats, couples: list[tuple[int, int]], adjustment: Adjustment) -> _Tests:
    firsts, seconds = map(list, zip(*couples, strict=True))
    a, b, sizes = (
        values[0, firsts],
        values[0, seconds],
        np.abs(values[:, firsts] - values[:, seconds]),
    )
    tests = {"p_value": p_values(sizes), "p_adjusted": corrected_p_values(sizes, adjustment)}
    return _Tests({"a": a, "b": b, "difference": a - b} | tests)


def _of_ranges(values: Floats, of_couples: _Tests) -> _Tests:
    """Test each range over all groups, as if the highest and the lowest were one couple."""
    highest, lowest = np.fmax.reduce(values, axis=1), np.fmin.reduce(values, axis=1)
    columns = {
        "a": highest[0],
        "b": lowest[0],
        "difference": highest[0] - lowest[0],
        "p_value": p_values(highest - lowest),
        "p_adjusted": np.fmin.reduce(of_couples.columns["p_adjusted"]),
        "by_group": np.moveaxis(values[0], 0, -1),
    }
    return _Tests({name: column[None] for name, column in columns.items()})
