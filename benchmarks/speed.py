"""Spinet beside its peers: python -m benchmarks.speed DATA [--only PART]...

DATA has CSV files of 0 and 1 in `ising`, ability.csv, adhd.csv and bfi.csv among them, the ratings
of bfi.csv in `ratings`, MULAN's files in `multilabel`, and GoEmotions in `text`.
"""

import warnings
from collections.abc import Callable
from enum import StrEnum, auto
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import spinet
from benchmarks import cliffs, dragging, elasso, gkl, growth, ratings_and_gaps, serving, sharing


class Part(StrEnum):
    elasso = auto()
    small = auto()
    resamples = auto()
    glasso = auto()
    impute = auto()
    gaps = auto()
    large = auto()
    start = auto()
    wide = auto()
    figures = auto()
    explain = auto()
    lines = auto()
    growth = auto()
    gkl = auto()
    documents = auto()
    sharing = auto()
    jobs = auto()
    memory = auto()
    cancel = auto()
    page = auto()


def main(
    data: Path,
    only: Annotated[list[Part] | None, typer.Option()] = None,
    repeats: int = 3,
    seed: int = 1,
    database_url: str = "",
    earlier: Path | None = None,
) -> None:
    warnings.simplefilter("ignore", spinet.SpinetWarning)
    ising, ability = data / "ising", data / "ising" / "ability.csv"

    def served(measure: Callable[..., None], *arguments: object) -> None:
        with serving.server(database_url) as api:
            measure(api, *arguments)

    runs: dict[Part, Callable[[], None]] = {
        Part.elasso: partial(elasso.beside_glmnet, ising, repeats, seed),
        Part.small: partial(elasso.on_small_samples, ising, seed),
        Part.resamples: partial(elasso.on_resamples, ising, repeats, seed),
        Part.glasso: partial(ratings_and_gaps.glasso_beside_qgraph, data, repeats, seed),
        Part.impute: partial(ratings_and_gaps.impute_beside_complete, data, repeats, seed),
        Part.gaps: partial(ratings_and_gaps.bootstrap_with_few_gaps, data, repeats, seed),
        Part.large: partial(elasso.on_large_data, repeats),
        Part.start: partial(cliffs.whole_processes, ability, repeats, earlier),
        Part.wide: partial(cliffs.wide_glasso, seed),
        Part.figures: cliffs.large_figures,
        Part.explain: partial(
            cliffs.long_explanations, data / "text" / "goemotions-train.csv.xz", repeats
        ),
        Part.lines: partial(cliffs.rows_by_line, repeats, seed),
        Part.growth: growth.at_ten_times,
        Part.gkl: partial(gkl.beside_svc, data / "multilabel", repeats),
        Part.documents: gkl.on_large_data,
        Part.sharing: partial(sharing.beside_an_idle_server, database_url, seed),
        Part.jobs: partial(served, serving.jobs_beside_glmnet, ability, repeats),
        Part.memory: partial(served, serving.memory_over_many_jobs, ability),
        Part.cancel: partial(served, serving.time_to_cancel, repeats),
        Part.page: partial(served, dragging.beside_an_idle_page),
    }
    for part in only or Part:
        runs[part]()


if __name__ == "__main__":
    typer.run(main)
