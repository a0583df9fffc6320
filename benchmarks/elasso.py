"""eLasso beside a bare glmnet loop: python -m benchmarks.elasso FOLDER_OF_CSV_FILES

It needs Rscript with glmnet (Debian's r-cran-glmnet).
"""

import os
import statistics
import subprocess
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import typer
from threadpoolctl import threadpool_limits

from app import IsingNetwork
from app.arrays import Array
from app.ising.inference import sample
from app.ising.model import IsingModel
from benchmarks.measure import in_fresh_process, interleaved, seconds_of

LEAST_COLUMNS = 16


def main(folder: Path, repeats: int = 5) -> None:
    script = Path(__file__).with_name("glmnet_loop.R")
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    peer = subprocess.Popen(
        ["Rscript", script],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=environment,
    )

    def glmnet(path: Path) -> float:
        assert peer.stdin
        assert peer.stdout
        print(path, file=peer.stdin, flush=True)
        return float(peer.stdout.readline())

    print("| Data | Shape | glmnet, s | 1 thread, s | Speed-up | 2 threads against 1 |")
    print("|---|---|--:|--:|--:|--:|")
    speed_ups, gains = [], []
    with peer, threadpool_limits(1):
        for path in sorted(folder.glob("*.csv")):
            X = pd.read_csv(path).to_numpy()
            if X.shape[1] < LEAST_COLUMNS:
                continue
            fits = {
                f"ours {n}": partial(seconds_of, partial(IsingNetwork(n_jobs=n).fit, X))
                for n in (1, 2)
            }
            timers = {"glmnet": partial(glmnet, path), **fits}
            interleaved(timers, 1)  # loads the code on both sides
            theirs, one, two = interleaved(timers, repeats).values()
            speed_ups.append(theirs / one)
            gains.append(one / two)
            print(
                f"| {path.stem} | {len(X)} x {X.shape[1]} | {theirs:.2f} | {one:.3f} "
                f"| {theirs / one:.1f} | {one / two:.2f} |",
                flush=True,
            )
    means = statistics.geometric_mean(speed_ups), statistics.geometric_mean(gains)
    print("| Geometric mean | | | | {:.1f} | {:.2f} |".format(*means))

    _, peak = in_fresh_process(partial(_fit, _simulate(20_000, 100)))
    print(f"\nA 20,000 by 100 fit: {peak:.0f} MB at the peak, for the whole process.")


def _simulate(n: int, p: int) -> Array:
    rng = np.random.default_rng(0)
    upper = np.triu(np.abs(rng.normal(size=(p, p))) * (rng.random((p, p)) < 3 / p), k=1)
    weights = upper + upper.T
    return sample(IsingModel(weights, -weights.sum(axis=1) / 2), n, seed=0).value.astype(float)


def _fit(X: Array) -> None:
    IsingNetwork().fit(X)


if __name__ == "__main__":
    typer.run(main)
