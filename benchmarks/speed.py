"""Spinet beside its peers: python -m benchmarks.speed DATA [--only PART]...

DATA has CSV files of 0 and 1 in `ising`, ability.csv among them, and MULAN's files in `multilabel`.
"""

from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

import typer

from benchmarks import dragging, elasso, gkl, serving


class Part(StrEnum):
    elasso = auto()
    large = auto()
    gkl = auto()
    documents = auto()
    jobs = auto()
    memory = auto()
    cancel = auto()
    page = auto()


def main(
    data: Path,
    only: Annotated[list[Part] | None, typer.Option()] = None,
    repeats: int = 3,
    database_url: str = "",
) -> None:
    parts, ability, mulan = only or list(Part), data / "ising" / "ability.csv", data / "multilabel"
    if Part.elasso in parts:
        elasso.beside_glmnet(data / "ising", repeats)
    if Part.large in parts:
        elasso.on_large_data(repeats)
    if Part.gkl in parts:
        gkl.beside_svc(mulan, repeats)
    if Part.documents in parts:
        gkl.on_large_data()
    if {Part.jobs, Part.memory, Part.cancel, Part.page}.intersection(parts):
        with serving.server(database_url) as api:
            if Part.jobs in parts:
                serving.jobs_beside_glmnet(api, ability, repeats)
            if Part.memory in parts:
                serving.memory_over_many_jobs(api, ability)
            if Part.cancel in parts:
                serving.time_to_cancel(api, repeats)
            if Part.page in parts:
                dragging.beside_an_idle_page(api)


if __name__ == "__main__":
    typer.run(main)
