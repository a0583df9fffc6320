"""eLasso beside a bare glmnet loop, and on large data."""

import statistics
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.glmnet import glmnet_on_one_thread
from benchmarks.measure import Ratio, in_fresh_process, in_turns, print_head, print_row, seconds_of
from spinet import IsingNetwork
from spinet.analyses.recovery.graphs import random_model
from spinet.core.arrays import Array
from spinet.networks.ising.gibbs import advance, sample

LEAST_COLUMNS = 16


def beside_glmnet(folder: Path, repeats: int) -> None:
    """On each CSV file of 0 and 1 in the folder."""
    print_head("Data", "Shape", "glmnet, s", "Speed-up on 1 thread", "On 2 threads", "2 against 1")
    medians: list[list[float]] = []
    with glmnet_on_one_thread() as glmnet:
        for path in sorted(folder.glob("*.csv")):
            X = pd.read_csv(path).to_numpy()
            if X.shape[1] < LEAST_COLUMNS:
                continue
            fits = {
                f"{n}": partial(seconds_of, partial(IsingNetwork(n_jobs=n).fit, X)) for n in (1, 2)
            }
            timers = {"glmnet": partial(glmnet.seconds, path), **fits}
            in_turns(fits if medians else timers, 1)  # loads the code on both sides
            theirs, *ours = in_turns(timers, repeats)
            ratios = [*(Ratio(theirs, own) for own in ours), Ratio(*ours)]
            medians.append([ratio.median for ratio in ratios])
            shape = f"{len(X):,} by {X.shape[1]}"
            print_row(path.stem, shape, f"{statistics.median(theirs):.2f}", *ratios)
    means = (f"{statistics.geometric_mean(own):#.3g}" for own in zip(*medians, strict=True))
    print_row("Geometric mean", "", "", *means)


def on_large_data(repeats: int) -> None:
    X = _simulate(1_000_000, 50)
    print_head("Ten times the rows, of 50 columns", "Growth in time")
    for n_rows in (1_000, 10_000, 100_000):
        fits = {f"{n}": partial(seconds_of, partial(_fit, X[:n])) for n in (10 * n_rows, n_rows)}
        print_row(f"from {n_rows:,}", Ratio(*in_turns(fits, repeats)))
    print_head("Shape, given as float64", "Peak memory of the process, MB")
    for values in (X, _simulate(5_000, 500)):
        _, peak = in_fresh_process(partial(_fit, values, float))
        print_row("{:,} by {}".format(*values.shape), f"{peak:.0f}")


def _simulate(n: int, p: int) -> Array:
    """Independent rows cost 100 sweeps each, so large data takes further rows every 10."""
    rng = np.random.default_rng(0)
    model = random_model("random", 3 / p, p, rng)
    parts = [sample(model, min(n, 100_000), rng)]
    while len(parts) * len(parts[0]) < n:
        advance(model, state := parts[-1].copy(), 10, rng)
        parts.append(state)
    return np.concatenate(parts)


def _fit(X: Array, dtype: type = np.uint8) -> None:
    IsingNetwork().fit(X.astype(dtype, copy=False))
