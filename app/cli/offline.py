"""The commands that work on a file, with no server."""

from pathlib import Path
from typing import Annotated

import typer

File = Annotated[
    Path, typer.Argument(exists=True, dir_okay=False, help="In any format that Spinet reads.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the object that the API would give.")]
Exclude = Annotated[list[str] | None, typer.Option(help="A column to leave out. Repeatable.")]
Read = Annotated[
    list[str] | None,
    typer.Option(help="A reading option, such as sheet=2 or delimiter=tab. Repeatable."),
]


def network(
    file: File,
    gamma: Annotated[float, typer.Option(help="Higher values give fewer edges.")] = 0.25,
    rule: Annotated[str, typer.Option(help="and, or.")] = "and",
    columns: Annotated[list[str] | None, typer.Option(help="A column to use. Repeatable.")] = None,
    exclude: Exclude = None,
    where: Annotated[
        list[str] | None, typer.Option(help="COLUMN=VALUE selects rows. Repeatable.")
    ] = None,
    recode: Annotated[
        str | None, typer.Option(help='JSON, such as {"*": {"at_least": 2}}.')
    ] = None,
    min_sum: Annotated[
        int | None, typer.Option(help="The sum score that rows were selected on.")
    ] = None,
    lambda_min: Annotated[float | None, typer.Option(help="Bars smaller penalties.")] = None,
    method: Annotated[str, typer.Option(help="elasso, refit.")] = "elasso",
    plot: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Draw it into this .svg or .png file.")
    ] = None,
    read: Read = None,
    as_json: AsJson = False,
) -> None:
    """Estimate an Ising network from a file."""
    from app.cli import display, local
    from app.kinds.network import NETWORK_JOB
    from spinet.data.readers.strict_json import parse_json

    fields = {
        "gamma": gamma,
        "rule": rule,
        "columns": columns,
        "exclude": exclude,
        "where": local.pairs("--where", where) or None,
        "recode": parse_json(recode) if recode else None,
        "min_sum": min_sum,
        "lambda_min": lambda_min,
        "method": method,
    }
    if plot:
        display.image_format(plot)  # a wrong name is refused before the work
    result = local.run(NETWORK_JOB, fields, local.read(file, read))
    if plot:
        display.save_plot(result, plot)
    display.show(result, display.network, as_json=as_json)


def evaluate(
    file: File,
    labels: Annotated[
        list[str] | None,
        typer.Option(help="Label columns (a,b,c), one column of tags, or MULAN's XML. Repeatable."),
    ] = None,
    method: Annotated[
        list[str] | None,
        typer.Option(help="Such as gkl, mlknn or rakel:paper. Repeatable. By default, all."),
    ] = None,
    folds: int = 3,
    repeats: int = 1,
    seed: Annotated[int | None, typer.Option(help="Drawn and reported if left out.")] = None,
    exclude: Exclude = None,
    tag_separator: Annotated[str | None, typer.Option(help="Found if left out.")] = None,
    read: Read = None,
    as_json: AsJson = False,
) -> None:
    """Compare classifiers on a file, by cross-validation."""
    from app.cli import display, local
    from app.kinds.evaluation import EVALUATION_JOB

    table, names = local.read_training_set(file, read, labels or [])
    fields = {
        "labels": names or None,
        "tag_separator": tag_separator,
        "exclude": exclude,
        "methods": [local.method_fields(given) for given in method] if method else None,
        "folds": folds,
        "repeats": repeats,
        "seed": seed,
    }
    display.show(local.run(EVALUATION_JOB, fields, table), display.evaluation, as_json=as_json)
