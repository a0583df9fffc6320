"""The calibration and cost of inclusion probabilities: python -m benchmarks.evidence DATA"""

import statistics
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import typer

import spinet
from benchmarks.measure import Ratio, in_turns, print_head, print_row, seconds_of
from benchmarks.questionnaires import ratings, yes_no
from benchmarks.truths import Truth, like_bfi, ordinal_field, skewed
from spinet.core.arrays import Array, Floats

SIZES = (200, 600, 2000)
FIFTHS = ("0 to .2", "to .4", "to .6", "to .8", "to 1")


def main(data: Path, repeats: int = 20, seed: int = 1, speed: bool = True) -> None:
    warnings.simplefilter("ignore", spinet.SpinetWarning)
    calibration(data, repeats, np.random.default_rng(seed))
    if speed:
        cost(np.random.default_rng(seed))


def calibration(data: Path, repeats: int, rng: np.random.Generator) -> None:
    bfi, adhd, ability = (
        like_bfi(data),
        *(_real(data / "ising" / f"{name}.csv") for name in ("adhd", "ability")),
    )
    truths: dict[str, Callable[[np.random.Generator], Truth]] = {
        "yes/no, weak": partial(ordinal_field, n_values=2, sizes=(0.2, 0.7)),
        "yes/no, strong": partial(ordinal_field, n_values=2, sizes=(0.7, 1.6)),
        "yes/no, like adhd": lambda rng: adhd,
        "yes/no, like ability": lambda rng: ability,
        "ratings, weak": partial(ordinal_field, sizes=(0.05, 0.2)),
        "ratings, strong": partial(ordinal_field, sizes=(0.2, 0.45)),
        "ratings, skewed": skewed,
        "ratings, like bfi": lambda rng: bfi,
    }
    print_head("Stated, and true (pairs)", *FIFTHS)
    found = []
    for name, make in truths.items():
        found.append(
            [
                np.hstack([_weighed(make(rng), n_rows, rng) for _ in range(repeats)])
                for n_rows in SIZES
            ]
        )
        _print_fifths(name, np.hstack(found[-1]))
    for at, n_rows in enumerate(SIZES):
        _print_fifths(f"All, {n_rows:,} rows", np.hstack([by_size[at] for by_size in found]))
    _print_fifths("All", np.hstack([np.hstack(by_size) for by_size in found]))


def _real(file: Path) -> Truth:
    network = spinet.fit_network(file)

    def draw(n_rows: int, rng: np.random.Generator) -> Array:
        return np.asarray(network.sample(n_rows, int(rng.integers(2**32))).to_frame())

    return Truth(network.weights.to_numpy() != 0, draw)


def _weighed(truth: Truth, n_rows: int, rng: np.random.Generator) -> Floats:
    evidence = spinet.fit_network(truth.draw(n_rows, rng), exclude=[]).evidence(seed=0)
    return np.array(
        [evidence.to_frame().inclusion, truth.edges[np.triu_indices(len(truth.edges), 1)]]
    )


def _print_fifths(name: str, found: Floats) -> None:
    fifths = np.minimum(found[0] * 5, 4).astype(int)
    parts = (found[:, fifths == fifth] for fifth in range(5))
    cell = "{:.2f}, {:.2f} ({:,})".format
    print_row(
        name, *(cell(*part.mean(axis=1), part.shape[1]) if part.size else "" for part in parts)
    )


def cost(rng: np.random.Generator) -> None:
    print_head("Evidence from 1,000 rows", "Seconds", "In fits", "In resamples")
    for name, simulate in {"yes/no items": yes_no, "ratings": ratings}.items():
        for n_items in (15, 60):
            fit = partial(spinet.fit_network, simulate(1000, n_items, rng))
            network = fit()
            works: dict[str, Callable[[], object]] = {
                "evidence": network.evidence,
                "fit": fit,
                "resamples": partial(network.bootstrap, 50),
            }
            ours, fits, resamples = in_turns(
                {kind: partial(seconds_of, work) for kind, work in works.items()}, 3
            )
            one = [seconds / 50 for seconds in resamples]
            print_row(
                f"{n_items} {name}",
                f"{statistics.median(ours):.2f}",
                Ratio(ours, fits),
                Ratio(ours, one),
            )


if __name__ == "__main__":
    typer.run(main)
