"""`glasso` beside qgraph's EBICglasso on simulated data: python -m benchmarks.qgraph

It needs Rscript with qgraph (Debian's r-cran-qgraph). With `--keep FILE` it also writes the data
and qgraph's weights, as the tests read them from tests/fixtures/qgraph.npz.
"""

import subprocess
import warnings
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import numpy as np
import pandas as pd
import typer

import spinet
from benchmarks.measure import print_head, print_row
from spinet.core.arrays import Floats
from spinet.maths.gaussian.model import Correlation

SHAPES = [(80, 5), (200, 12), (300, 25), (400, 40), (500, 60)]
CORRELATIONS = ["spearman", "pearson", "polychoric"]


def main(seed: int = 1, keep: Path | None = None) -> None:
    warnings.simplefilter("ignore", spinet.SpinetWarning)
    rng, arrays = np.random.default_rng(seed), {}
    for (n_rows, n_items), share_missing in product(SHAPES, (0, 0.08)):
        arrays[f"{n_items} items with {share_missing:.0%} gaps"] = _simulate(
            n_rows, n_items, share_missing, rng
        )
    references = _ask_qgraph(arrays)
    print_head("Data", "Correlation", "qgraph's edges", "Ours", "Largest difference")
    for key, reference in references.items():
        name, correlation = key.split(".")
        kind = cast(Correlation, correlation)
        ours = spinet.fit_network(
            arrays[name], method="glasso", correlation=kind, exclude=[]
        ).weights
        counts = (np.count_nonzero(weights) // 2 for weights in (reference, ours))
        print_row(name, correlation, *counts, f"{np.abs(ours.to_numpy() - reference).max():.0e}")
    if keep:
        np.savez_compressed(keep, allow_pickle=False, **arrays, **references)


def _simulate(n_rows: int, n_items: int, share_missing: float, rng: np.random.Generator) -> Floats:
    """Skewed ratings of two to seven points, and every fifth item a measure."""
    ties = np.triu(rng.random((n_items, n_items)) < 2.5 / n_items, k=1)
    paths = ties * rng.choice([-0.4, 0.4, 0.6], ties.shape)
    latent = rng.normal(size=(n_rows, n_items)) @ np.linalg.inv(np.eye(n_items) - paths)
    values: Floats = (latent / latent.std(axis=0)).round(2)
    for j in range(n_items):
        if j % 5:
            cuts = np.linspace(-1.4, 1.4, rng.integers(3, 9))[1:-1] + rng.uniform(-0.6, 0.6)
            values[:, j] = np.searchsorted(cuts, values[:, j])
    values[rng.random(values.shape) < share_missing] = np.nan
    return values


def _ask_qgraph(samples: dict[str, Floats]) -> dict[str, Floats]:
    with TemporaryDirectory() as folder:
        keys = [f"{name}.{correlation}" for name, correlation in product(samples, CORRELATIONS)]
        for key in keys:
            pd.DataFrame(samples[key.split(".")[0]]).to_csv(Path(folder, f"{key}.csv"), index=False)
        subprocess.run(["Rscript", Path(__file__).with_suffix(".R"), folder], check=True)
        return {key: np.loadtxt(Path(folder, f"{key}.out")) for key in keys}


if __name__ == "__main__":
    typer.run(main)
