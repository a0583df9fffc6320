"""Edge recovery with missing answers, beside the complete data's: python -m benchmarks.missing"""

import multiprocessing
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import typer
from threadpoolctl import threadpool_limits

from benchmarks.measure import print_head, print_row
from spinet.analyses.common.simulation import RecoveryCounts, pool
from spinet.analyses.recovery import PaperCell
from spinet.core.arrays import Array, Flags
from spinet.maths.design import Design
from spinet.maths.graphs.pairs import Pairs
from spinet.maths.ising.elasso import solve
from spinet.maths.ising.model import IsingSettings
from spinet.maths.ising.random_networks import Family
from spinet.maths.ising.rows import BinaryRows, GappedRows, IsingRows
from spinet.maths.settings import MIN_ROWS

N_NODES, N_ROWS = 20, 1000
GRAPHS: list[tuple[Family, float]] = [
    ("random", 0.1),
    ("random", 0.2),
    ("scale_free", 1),
    ("small_world", 0.1),
]


def at_random(values: Array, rng: np.random.Generator) -> Flags:
    return rng.random(values.shape) < 0.1


def after_screening(values: Array, rng: np.random.Generator, *, by_commonest: bool) -> Flags:
    screening = values.sum(axis=0).argmax() if by_commonest else rng.integers(N_NODES)
    others = rng.permutation(np.delete(np.arange(N_NODES), screening))
    is_follow_up = np.isin(np.arange(N_NODES), others[: N_NODES // 2])
    return np.outer(values[:, screening] == 0, is_follow_up)


def one_of_three_blocks(values: Array, rng: np.random.Generator) -> Flags:
    return np.equal.outer(rng.integers(3, size=len(values)), rng.permutation(N_NODES) % 3)


DESIGNS: dict[str, Callable[[Array, np.random.Generator], Flags]] = {
    "10% at random": at_random,
    "screening by any item": partial(after_screening, by_commonest=False),
    "screening by the commonest": partial(after_screening, by_commonest=True),
    "three blocks": one_of_three_blocks,
}


def main(repeats: int = 50, seed: int = 2, method: str = "elasso") -> None:
    print_head("Graph", "Gaps", "Complete F1", "Listwise F1", "Imputed F1", "Its precision")
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as processes:
        by_graph = list(processes.map(partial(score, repeats, seed, method), GRAPHS))
    together = {key: [draw for counts in by_graph for draw in counts[key]] for key in by_graph[0]}
    names = [f"{family} {connectivity:g}" for family, connectivity in GRAPHS]
    for name, counts in zip([*names, "all"], [*by_graph, together], strict=True):
        for design in DESIGNS:
            imputed, listwise = pool(counts[f"{design} imputed"]), counts.get(f"{design} listwise")
            scores = pool(counts["complete"])["f1"], listwise and pool(listwise)["f1"]
            cells = (*scores, imputed["f1"], imputed["precision"])
            print_row(name, design, *(f"{cell:.3f}" if cell else "none" for cell in cells))
    print(f"\nHalf as many complete rows have an F1 of {pool(together['half'])['f1']:.3f}.")


def score(
    repeats: int, seed: int, method: str, graph: tuple[Family, float]
) -> dict[str, list[RecoveryCounts]]:
    counts, cell = defaultdict(list), PaperCell(*graph, N_NODES, N_ROWS)
    for repeat in range(repeats):
        rng = np.random.default_rng([seed, repeat])
        truth, values = cell.simulate(rng)
        samples: dict[str, IsingRows] = {"complete": BinaryRows.of(values)}
        samples["half"] = BinaryRows.of(values[: N_ROWS // 2])
        for design, draw_gaps in DESIGNS.items():
            gaps = draw_gaps(values, rng)
            samples[f"{design} imputed"] = GappedRows(*map(BinaryRows.of, (values & ~gaps, gaps)))
            if len(complete := values[~gaps.any(axis=1)]) >= MIN_ROWS:
                samples[f"{design} listwise"] = BinaryRows.of(complete)
        with threadpool_limits(1):
            for name, rows in samples.items():
                found = solve(
                    rows, Design(len(rows)), IsingSettings(method=method, seed=repeat)
                ).model.weights
                counts[name].append(RecoveryCounts.of(truth.weights, found, Pairs(truth.size)))
    return dict(counts)


if __name__ == "__main__":
    typer.run(main)
