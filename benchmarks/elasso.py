"""eLasso beside a bare glmnet loop: on whole sets, small samples and resamples, and large data."""

import statistics
from collections.abc import Callable
from functools import partial
from itertools import chain, cycle
from pathlib import Path

import numpy as np
import pandas as pd

import spinet
from benchmarks.measure import Ratio, in_fresh_process, in_turns, print_head, print_row, seconds_of
from benchmarks.questionnaires import yes_no
from benchmarks.r_peer import GLMNET_LOOP, on_one_thread
from spinet import IsingNetwork
from spinet.core.arrays import Array
from spinet.maths.ising.gibbs import advance, sample
from spinet.maths.ising.random_networks import random_model

LEAST_COLUMNS = 16
QUESTIONNAIRES = [(2000, 40), (2000, 60), (3000, 50), (4000, 40), (4000, 60)]
N_SAMPLES = 200
N_RESAMPLES, N_TIMED_RESAMPLES = 1000, 20


def beside_glmnet(folder: Path, repeats: int, seed: int) -> None:
    """On each CSV file of 0 and 1 in the folder, and on simulated questionnaires."""
    rng = np.random.default_rng(seed)
    sets = [(path.stem, pd.read_csv(path).to_numpy()) for path in sorted(folder.glob("*.csv"))]
    sets += [("questionnaire", yes_no(*shape, rng)) for shape in QUESTIONNAIRES]
    print_head("Data", "Shape", "glmnet, s", "Speed-up on 1 thread", "On 2 threads")
    with on_one_thread(GLMNET_LOOP) as glmnet:
        glmnet.seconds(sets[0][1])  # this loads the code, on both sides
        _timer(sets[0][1], 2)()
        for name, X in sets:
            if X.shape[1] < LEAST_COLUMNS:
                continue
            timers = {"1": _timer(X, 1), "2": _timer(X, 2)}
            theirs, *ours = in_turns({"glmnet": partial(glmnet.seconds, X), **timers}, repeats)
            shape, ratios = (
                f"{len(X):,} by {X.shape[1]}",
                (Ratio(theirs, seconds) for seconds in ours),
            )
            print_row(name, shape, f"{statistics.median(theirs):.2f}", *ratios)


def on_small_samples(folder: Path, seed: int) -> None:
    """Of 60 to 200 rows. Every other one is a resample, in which rows repeat."""
    rng = np.random.default_rng(seed)
    real = {name: pd.read_csv(folder / f"{name}.csv").to_numpy() for name in ("bfi", "adhd")}
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in [*real, "simulated"]}
    with on_one_thread(GLMNET_LOOP) as glmnet:
        glmnet.seconds(real["adhd"])
        _timer(real["adhd"], 1)()
        for at, name in zip(range(N_SAMPLES), cycle(times)):
            source = real[name] if name in real else yes_no(200, int(rng.integers(30, 41)), rng)
            X = rng.permutation(source)[: rng.integers(60, 201)]
            X = rng.choice(X, len(X)) if at % 2 else X
            times[name].append((glmnet.seconds(X), _timer(X, 1)()))
    print_head("Samples from", "Count", "glmnet, s", "Speed-up in total", "At worst")
    for name, pairs in (times | {"All": list(chain(*times.values()))}).items():
        theirs, ours = np.transpose(pairs)
        figures = theirs.sum(), theirs.sum() / ours.sum(), (theirs / ours).min()
        print_row(name, len(pairs), *(f"{figure:.1f}" for figure in figures))


def on_resamples(folder: Path, repeats: int, seed: int) -> None:
    """A whole bootstrap on all cores, with its centralities and intervals."""
    whole = pd.read_csv(folder / "bfi.csv").to_numpy()
    print_head(f"{N_RESAMPLES:,} resamples of bfi", "Spinet, s", "Speed-up")
    with on_one_thread(GLMNET_LOOP) as glmnet:
        for X in (whole, np.random.default_rng(seed).permutation(whole)[:150]):
            network = spinet.fit_network(X)
            network.bootstrap(n_resamples=20)
            timers = {
                "glmnet": partial(glmnet.seconds, X, N_TIMED_RESAMPLES),
                "ours": partial(seconds_of, partial(network.bootstrap, n_resamples=N_RESAMPLES)),
            }
            theirs, ours = in_turns(timers, repeats)
            scaled = [seconds * N_RESAMPLES / N_TIMED_RESAMPLES for seconds in theirs]
            print_row(f"{len(X):,} rows", f"{statistics.median(ours):.1f}", Ratio(scaled, ours))


def _timer(X: Array, n_threads: int) -> Callable[[], float]:
    return partial(seconds_of, partial(IsingNetwork(n_jobs=n_threads).fit, X))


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
