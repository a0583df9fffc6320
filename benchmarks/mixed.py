"""`mixed` beside `glasso`, a glmnet loop and eLasso: python -m benchmarks.mixed DATA"""

import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import typer

import spinet
from benchmarks.measure import Ratio, in_turns, print_head, print_row, seconds_of
from benchmarks.questionnaires import ratings
from benchmarks.r_peer import on_one_thread
from benchmarks.truths import Truth, like_bfi, ordinal_field, scores_of, skewed
from spinet.compute.threads import ONE_THREAD
from spinet.core.limits import NO_LIMITS
from spinet.core.operation import Context
from spinet.data.source import Source
from spinet.networks.fitting import FIT_NETWORK
from spinet.networks.request import NetworkRequest

SIZES = (300, 1000, 3000)
N_TIMED_NODES = 4  # of glmnet's, whose time is then scaled


def main(
    data: Path, repeats: int = 20, seed: int = 1, gamma: float | None = None, speed: bool = True
) -> None:
    warnings.simplefilter("ignore", spinet.SpinetWarning)
    recovery(data, repeats, seed, gamma)
    if speed:
        beside_peers(data, seed)


def recovery(data: Path, repeats: int, seed: int, gamma: float | None) -> None:
    rng, bfi = np.random.default_rng(seed), like_bfi(data)
    truths: dict[str, Callable[[np.random.Generator], Truth]] = {
        "like bfi": lambda rng: bfi,
        "skewed": skewed,
        "ordinal field": ordinal_field,
    }
    methods: dict[str, dict[str, Any]] = {"mixed": {"gamma": gamma}, "glasso": {"method": "glasso"}}
    print_head("F1 (precision)", *(f"{n_rows:,} rows" for n_rows in SIZES), "Mean")
    scores = np.empty((len(truths), len(methods), len(SIZES), repeats, 2))
    for t, (name, make) in enumerate(truths.items()):
        for s, repeat in np.ndindex(len(SIZES), repeats):
            truth = make(rng)
            rows = truth.draw(SIZES[s], rng)
            for m, options in enumerate(methods.values()):
                weights = spinet.fit_network(rows, exclude=[], **options).weights.to_numpy()
                scores[t, m, s, repeat] = scores_of(weights != 0, truth.edges)
        for method, by_size in zip(methods, np.nanmean(scores[t], axis=2), strict=True):
            _print_scores(f"{name}: `{method}`", by_size)
    for method, by_size in zip(methods, np.nanmean(scores, axis=3).mean(axis=0), strict=True):
        _print_scores(f"All: `{method}`", by_size)


def _print_scores(name: str, by_size: Any) -> None:
    print_row(
        name, *(f"{f1:.2f} ({precision:.2f})" for f1, precision in [*by_size, by_size.mean(axis=0)])
    )


def beside_peers(data: Path, seed: int) -> None:
    """Whole fits from a table that was read, on one thread. glmnet gets bfi's complete rows."""
    bfi = pd.read_csv(data / "ratings" / "bfi.csv").iloc[:, :25]
    sets = {
        "bfi, with its gaps": bfi,
        "bfi, complete rows": bfi.dropna(),
        "simulated": pd.DataFrame(ratings(4000, 60, np.random.default_rng(seed))).add_prefix("q"),
    }
    print_head("Ratings", "Shape", "`mixed`, s", "Speed-up on glmnet", "Times eLasso's")
    with on_one_thread("glmnet_multinomial.R", str(N_TIMED_NODES)) as glmnet:
        for name, frame in sets.items():
            halves = (frame >= frame.mean()).astype(float).mask(frame.isna())
            timers = {
                kind: partial(seconds_of, _fit(rows))
                for kind, rows in {"mixed": frame, "elasso": halves}.items()
            }
            in_turns(timers, 1)
            ours, elasso = in_turns(timers, 7)
            theirs, seconds = glmnet.seconds(frame.dropna().to_numpy()), float(np.median(ours))
            shape = "{:,} by {}".format(*frame.shape)
            print_row(name, shape, f"{seconds:.2f}", f"{theirs / seconds:.0f}", Ratio(ours, elasso))


def _fit(frame: pd.DataFrame) -> partial[Any]:
    table = Source.of(frame).read(NO_LIMITS)
    return partial(FIT_NETWORK.run, NetworkRequest(), Context(NO_LIMITS, ONE_THREAD), table)


if __name__ == "__main__":
    typer.run(main)
