"""The eLasso paper's Table S2 beside ours: python -m benchmarks.recovery TABLE_S2.csv

Both of the paper's settings, and `refit`, are scored on the same draws. So are eLasso and `refit`
on draws in which a third of the edges are negative, which the paper's generator never makes.
"""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import typer
from threadpoolctl import threadpool_limits

from spinet.analyses.common.simulation import RecoveryCounts, pool, recover
from spinet.analyses.recovery import PaperCell
from spinet.compute.threads import ONE_THREAD
from spinet.maths.ising import gibbs
from spinet.maths.ising.model import IsingModel, IsingSettings

CELL = ["graph", "connectivity", "n_nodes", "n_rows"]
SETTINGS = {
    "and": IsingSettings(),
    "or": IsingSettings(gamma=0, rule="or"),
    "refit": IsingSettings(method="refit"),
}
PAPERS = {"and": "f1_and_gamma_025", "or": "f1_or_gamma_0"}
SMALL = 30  # nodes


def main(table: Path, repeats: int = 20, large_repeats: int = 2, seed: int = 2) -> None:
    paper = pd.read_csv(table)
    cells = [PaperCell(*row) for row in paper[CELL].itertuples(index=False)]
    counts = [repeats if cell.n_nodes <= SMALL else large_repeats for cell in cells]
    seeds = np.random.SeedSequence(seed).spawn(len(cells))
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as processes:
        found = pd.DataFrame(processes.map(_score, cells, counts, seeds), dtype=float).join(paper)

    for name, column in PAPERS.items():
        gaps = (found[f"{name} f1"] - found[column]).abs()
        small = gaps[found.n_nodes <= SMALL]
        print(
            f"{name}: mean absolute difference in F1 {small.mean():.3f} up to {SMALL} nodes "
            f"(worst {small.max():.3f}), and {gaps.drop(small.index).mean():.3f} beyond"
        )
        _print_grid(found, partial(_beside, f"{name} f1", column))
    print("refit (eLasso)")
    _print_grid(found, partial(_beside, "refit f1", "and f1"))

    scores = ["f1", "precision", "recall", "weight_error"]
    for methods in (["and", "refit"], ["mixed and", "mixed refit"]):
        columns = [f"{method} {score}" for method in methods for score in scores]
        means = found.groupby("n_rows")[columns].mean()
        means.loc["all"] = found[columns].mean()
        print(means.T.round(3), end="\n\n")
    for score, sign in (("f1", 1), ("weight_error", -1)):
        lost = found[sign * found[f"refit {score}"] < sign * found[f"and {score}"]]
        print(f"refit loses on {score} in {len(lost)} cells")
        print(lost[[*CELL, f"and {score}", f"refit {score}"]].round(3).to_string(index=False))


def _score(cell: PaperCell, repeats: int, seed: np.random.SeedSequence) -> dict[str, float | None]:
    counts: dict[str, list[RecoveryCounts]] = {}
    with threadpool_limits(1):
        for repeat, rng in enumerate(map(np.random.default_rng, seed.spawn(repeats))):
            truth, values = cell.simulate(rng)
            for name, settings in SETTINGS.items():
                counts.setdefault(name, []).append(recover(truth, values, settings, ONE_THREAD))
            if repeat % 5 == 0:
                truth = _with_mixed_signs(truth, rng)
                values = gibbs.sample(truth, cell.n_rows, rng)
                for name in ("and", "refit"):
                    own_counts = recover(truth, values, SETTINGS[name], ONE_THREAD)
                    counts.setdefault(f"mixed {name}", []).append(own_counts)
    return {f"{name} {key}": v for name, draws in counts.items() for key, v in pool(draws).items()}


def _with_mixed_signs(model: IsingModel, rng: np.random.Generator) -> IsingModel:
    flipped = np.triu(rng.random(model.weights.shape) < 1 / 3)
    weights = np.where(flipped | flipped.T, -model.weights, model.weights)
    return IsingModel(weights, model.thresholds + (model.weights - weights).sum(axis=1) / 2)


def _beside(ours: str, theirs: str, cell: Any) -> str:
    return f"{cell[ours]:.2f} ({cell[theirs]:.2f})".replace("0.", ".")


def _print_grid(found: pd.DataFrame, describe: Any) -> None:
    for (n_rows, n_nodes), cells in found.groupby(["n_rows", "n_nodes"]):
        print(f"| {n_rows} | {n_nodes} | {' | '.join(cells.apply(describe, axis=1))} |")
    print()


if __name__ == "__main__":
    typer.run(main)
