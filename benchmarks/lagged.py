"""`lagged` beside a cv.glmnet loop: python -m benchmarks.lagged DATA"""

import statistics
import warnings
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import typer

import spinet
from benchmarks.measure import Ratio, in_turns, print_head, print_row, seconds_of
from benchmarks.r_peer import RPeer, on_one_thread
from benchmarks.truths import scores_of
from spinet.core.arrays import Floats

N_ITEMS = 12
BETWEEN = ~np.eye(N_ITEMS, dtype=bool)


def main(data: Path, repeats: int = 20, seed: int = 1) -> None:
    warnings.simplefilter("ignore", spinet.SpinetWarning)
    rng = np.random.default_rng(seed)
    with (
        TemporaryDirectory() as folder,
        on_one_thread("glmnet_lagged.R", f"{folder}/slopes") as glmnet,
    ):
        on_panels(glmnet, Path(folder, "slopes"), repeats, rng)
        on_diaries(repeats, rng)
        beside_the_loop(glmnet, data / "studies" / "anxiety_waves.csv")


def simulate(
    n_people: int, n_times: int, trait_sd: float, rng: np.random.Generator
) -> tuple[Floats, pd.DataFrame]:
    """Autoregressions of .3 to .5, and 15% of the other edges at .15 to .3 either way.

    The shocks of one time correlate at .2. Each person's stable means correlate at .5.
    """
    shape = N_ITEMS, N_ITEMS
    effects = (
        rng.uniform(0.15, 0.3, shape) * rng.choice([1, 1, -1], shape) * (rng.random(shape) < 0.15)
    )
    np.fill_diagonal(effects, rng.uniform(0.3, 0.5, N_ITEMS))
    effects *= min(1, 0.9 / np.abs(np.linalg.eigvals(effects)).max())

    def normal(correlation: float) -> Floats:
        shared, own = rng.normal(size=(n_people, 1)), rng.normal(size=(n_people, N_ITEMS))
        return np.asarray(correlation**0.5 * shared + (1 - correlation) ** 0.5 * own)

    states = [normal(0.2)]
    for _ in range(30 + n_times):
        states.append(states[-1] @ effects + normal(0.2))
    values = np.stack(states[-n_times:], axis=1) + trait_sd * normal(0.5)[:, None]
    frame = pd.DataFrame(values.reshape(-1, N_ITEMS)).add_prefix("x")
    return effects, frame.assign(id=frame.index // n_times, time=frame.index % n_times)


def on_panels(glmnet: RPeer, slopes: Path, repeats: int, rng: np.random.Generator) -> None:
    print_head("Two waves: F1 (precision)", "`lagged`", "cv.glmnet")
    for n_people in (300, 1000):
        scores = []
        for _ in range(repeats):
            effects, frame = simulate(n_people, 2, 0, rng)
            glmnet.seconds(frame.iloc[:, :N_ITEMS].to_numpy().reshape(n_people, -1))
            found = spinet.fit_network(frame, time="time").weights.to_numpy(), np.loadtxt(slopes)
            scores.append([scores_of(own[BETWEEN] != 0, effects[BETWEEN] != 0) for own in found])
        print_row(
            f"{n_people:,} people",
            *("{:.2f} ({:.2f})".format(*own) for own in np.nanmean(scores, axis=0)),
        )


def on_diaries(repeats: int, rng: np.random.Generator) -> None:
    print_head("Diaries: F1 (precision)", "`within`", "`pooled`")
    for n_people, n_times in ((80, 56), (100, 25)):
        scores = []
        for _ in range(repeats):
            effects, frame = simulate(n_people, n_times, 2, rng)
            fits = (
                spinet.fit_network(frame, time="time", level=level)
                for level in ("within", "pooled")
            )
            scores.append(
                [
                    scores_of(fit.weights.to_numpy()[BETWEEN] != 0, effects[BETWEEN] != 0)
                    for fit in fits
                ]
            )
        print_row(
            f"{n_people} people, {n_times} times",
            *("{:.2f} ({:.2f})".format(*own) for own in np.nanmean(scores, axis=0)),
        )


def beside_the_loop(glmnet: RPeer, file: Path) -> None:
    """glmnet gets the complete pairs, and Spinet the whole file, whose gaps it fills."""
    frame, dataset = pd.read_csv(file), spinet.read(file)
    waves = (frame[frame.time == wave].set_index("person").drop(columns="time") for wave in (1, 2))
    fit = partial(spinet.fit_network, dataset, time="time")
    timers = {
        "glmnet": partial(glmnet.seconds, pd.concat(waves, axis=1).dropna().to_numpy()),
        "ours": partial(seconds_of, fit),
    }
    in_turns(timers, 1)
    theirs, ours = in_turns(timers, 5)
    resamples = seconds_of(partial(fit().bootstrap, 1000, seed=1))
    print_head(file.name, "Spinet, s", "Against the loop")
    print_row("Speed-up of a fit", f"{statistics.median(ours):.3f}", Ratio(theirs, ours))
    print_row(
        "1,000 resamples, in fits of the loop",
        f"{resamples:.0f}",
        f"{resamples / statistics.median(theirs):.0f}",
    )


if __name__ == "__main__":
    typer.run(main)
