"""`glasso` beside qgraph, and `impute` beside a fit of the complete data."""

import statistics
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import spinet
from benchmarks.measure import Ratio, in_turns, print_head, print_row, seconds_of
from benchmarks.questionnaires import ratings, yes_no
from benchmarks.r_peer import QGRAPH_FIT, on_one_thread
from spinet.maths.design import Design
from spinet.maths.gaussian.estimation import solve
from spinet.maths.gaussian.model import GaussianSettings, NumberRows

_ROUNDS = 5  # times the repeats, as these fits are short


def glasso_beside_qgraph(data: Path, repeats: int, seed: int) -> None:
    rng, settings = np.random.default_rng(seed), GaussianSettings()
    bfi = pd.read_csv(data / "ratings" / "bfi.csv").filter(regex=r"^[ACENO]\d$").dropna()
    sets = [("bfi", bfi.to_numpy(int))] + [("simulated", ratings(1000, p, rng)) for p in (25, 40)]
    print_head("Ratings", "Shape", "qgraph, ms", "Speed-up from the data frame", "Of a refit")
    with on_one_thread(QGRAPH_FIT) as qgraph:
        for name, X in sets:
            whole = partial(spinet.fit_network, pd.DataFrame(X).add_prefix("q"), method="glasso")
            timers = {
                "qgraph": partial(qgraph.seconds, X),
                "whole": partial(seconds_of, whole),
                "refit": partial(
                    seconds_of, partial(solve, NumberRows(X * 1.0), Design(len(X)), settings)
                ),
            }
            in_turns(timers, 1)
            theirs, *ours = in_turns(timers, _ROUNDS * repeats)
            shape, ratios = (
                f"{len(X):,} by {X.shape[1]}",
                (Ratio(theirs, seconds) for seconds in ours),
            )
            print_row(name, shape, f"{1000 * statistics.median(theirs):.0f}", *ratios)


def impute_beside_complete(data: Path, repeats: int, seed: int) -> None:
    rng, bfi = np.random.default_rng(seed), pd.read_csv(data / "ising" / "bfi.csv").to_numpy()
    sets = [("bfi", bfi)] + [
        ("simulated", yes_no(*shape, rng))
        for shape in ((150, 35), (2000, 25), (2000, 60), (2000, 150), (2000, 250))
    ]
    print_head("With 10% missing", "Shape", "`impute`, s", "Times the complete fit's")
    for name, X in sets:
        gapped = np.where(rng.random(X.shape) < 0.1, np.nan, X)
        timers = {
            "impute": partial(
                seconds_of, partial(spinet.IsingNetwork(missing="impute").fit, gapped)
            ),
            "complete": partial(seconds_of, partial(spinet.IsingNetwork().fit, X)),
        }
        in_turns(timers, name == "bfi")  # This loads the code.
        ours, complete = in_turns(timers, repeats)
        shape = f"{len(X):,} by {X.shape[1]}"
        print_row(name, shape, f"{statistics.median(ours):.2f}", Ratio(ours, complete))


def bootstrap_with_few_gaps(data: Path, repeats: int, seed: int) -> None:
    rng = np.random.default_rng(seed)
    sets = [
        (name, pd.read_csv(data / "ising" / f"{name}.csv").to_numpy()) for name in ("adhd", "bfi")
    ]
    sets += [("simulated", yes_no(*shape, rng)) for shape in ((200, 10), (5000, 9), (1000, 50))]
    print_head("A gap in 2% of the rows", "Shape", "100 resamples, s", "Times the complete data's")
    for name, X in sets:
        gapped, rows = X.astype(float), rng.permutation(len(X))[: len(X) // 50]
        gapped[rows, rng.integers(X.shape[1], size=len(rows))] = np.nan
        timers = {
            kind: partial(seconds_of, partial(spinet.fit_network(values).bootstrap, 100, seed=seed))
            for kind, values in {"gapped": gapped, "complete": X}.items()
        }
        ours, complete = in_turns(timers, repeats)
        shape = f"{len(X):,} by {X.shape[1]}"
        print_row(name, shape, f"{statistics.median(ours):.2f}", Ratio(ours, complete))
