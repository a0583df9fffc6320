"""The commands that train, use and compare classifiers."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import spinet
from app.cli.display import LOCAL_ID, print_json, print_plan, print_result
from app.cli.options import (
    AsJson,
    AsPlan,
    Exclude,
    File,
    Labels,
    MissingValues,
    Read,
    Recode,
    Seed,
    TagSeparator,
    Unlabelled,
    check_outputs,
    json_option,
    read_dataset,
    read_training_set,
)
from spinet.core.errors import InvalidInputError

_CHOSEN = "Chosen in training if left out."

Objective = Annotated[str, typer.Option(help="For the thresholds: hamming, micro_f1, macro_f1.")]
MinPrecision = Annotated[float | None, typer.Option(help="Asks for the most recall at this.")]
Embeddings = Annotated[bool, typer.Option("--embeddings", help="Add a sentence encoder to texts.")]


def train(
    file: File,
    out: Annotated[
        Path | None, typer.Option(dir_okay=False, help="The model file to write.")
    ] = None,
    labels: Labels = None,
    method: Annotated[str, typer.Option(help="Such as gkl, rakel or mlknn.")] = "gkl",
    preset: Annotated[str, typer.Option(help="auto, paper.")] = "auto",
    k: Annotated[int | None, typer.Option(help=f"The size of a labelset. {_CHOSEN}")] = None,
    n_models: Annotated[int | None, typer.Option(help=f"The number of members. {_CHOSEN}")] = None,
    features: Annotated[list[str] | None, typer.Option(help="A column to use. Repeatable.")] = None,
    exclude: Exclude = None,
    tag_separator: TagSeparator = None,
    recode: Recode = None,
    missing_values: MissingValues = None,
    unlabelled: Unlabelled = "keep",
    objective: Objective = "hamming",
    min_precision: MinPrecision = None,
    embeddings: Embeddings = False,
    suspects: Annotated[
        int | None, typer.Option(min=1, max=1000, help="List this many doubtful training labels.")
    ] = None,
    seed: Seed = None,
    read: Read = None,
    as_plan: AsPlan = False,
    as_json: AsJson = False,
) -> None:
    """Train a multi-label classifier on a file, print its quality, and save it."""
    check_outputs([file], out)
    dataset, names = read_training_set(file, read, labels)
    fields: dict[str, Any] = {
        "labels": names,
        "recode": json_option(recode),
        "missing_values": json_option(missing_values),
        "method": method,
        "preset": preset,
        "k": k,
        "n_models": n_models,
        "features": features,
        "exclude": exclude,
        "tag_separator": tag_separator,
        "unlabelled": unlabelled,
        "objective": objective,
        "min_precision": min_precision,
        "embeddings": embeddings,
        "seed": seed,
    }
    if as_plan:
        print_plan(spinet.plan_classifier(dataset, **fields), as_json=as_json)
        return
    if out is None:
        raise InvalidInputError("Name the model file to write with --out.")
    classifier = spinet.train(dataset, **fields)
    doubts = {} if suspects is None else {"suspects": classifier.suspects(limit=suspects)}
    classifier.save(out)
    if as_json:
        listed = {name: result.to_dict() for name, result in doubts.items()}
        print_json(classifier.to_dict() | listed | {"dataset_id": LOCAL_ID})
        return
    for result in (classifier, *doubts.values()):
        print_result(result, result.to_frame())


def predict(
    model: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="From `train --out`.")],
    file: File,
    keep: Annotated[
        list[str] | None, typer.Option(help="A column to copy, such as an ID. Repeatable.")
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(help="Predicts the labels whose probability is above this.")
    ] = None,
    top_k: Annotated[int | None, typer.Option(help="Predicts this many labels.")] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add the words or columns behind each label.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="The CSV file to write. By default, printed."),
    ] = None,
    read: Read = None,
) -> None:
    """Predict the labels of a file's rows, as CSV."""
    from spinet.output.csv_text import frame_as_csv

    check_outputs([model, file], out)
    classifier = spinet.load(model)
    if not isinstance(classifier, spinet.Classifier):
        raise InvalidInputError(f"{model} holds a network. Give a file from `spinet train`.")
    answer = classifier.predict(
        read_dataset(file, read), keep=keep, threshold=threshold, top_k=top_k, explain=explain
    )
    content = "".join(frame_as_csv(answer.to_frame())).encode()
    if out:
        out.write_bytes(content)
    else:
        sys.stdout.buffer.write(content)
    print_result(answer, stderr=out is None)


def evaluate(
    file: File,
    labels: Labels = None,
    method: Annotated[
        list[str] | None,
        typer.Option(help="Such as gkl, mlknn or rakel:paper. Repeatable. By default, all."),
    ] = None,
    folds: int = 3,
    repeats: int = 1,
    seed: Seed = None,
    exclude: Exclude = None,
    tag_separator: TagSeparator = None,
    recode: Recode = None,
    missing_values: MissingValues = None,
    unlabelled: Unlabelled = "keep",
    objective: Objective = "hamming",
    min_precision: MinPrecision = None,
    embeddings: Embeddings = False,
    read: Read = None,
    as_json: AsJson = False,
) -> None:
    """Compare classifiers on a file, by cross-validation."""
    from spinet.interface.calls import method_fields
    from spinet.maths.multilabel.settings import METHODS

    dataset, names = read_training_set(file, read, labels)
    shared = {"objective": objective, "min_precision": min_precision, "embeddings": embeddings}
    evaluation = spinet.evaluate(
        dataset,
        labels=names,
        methods=[fields | shared for fields in method_fields(method or list(METHODS))],
        folds=folds,
        repeats=repeats,
        seed=seed,
        exclude=exclude,
        tag_separator=tag_separator,
        recode=json_option(recode),
        missing_values=json_option(missing_values),
        unlabelled=unlabelled,
    )
    if as_json:
        print_json(evaluation.to_dict() | {"dataset_id": LOCAL_ID, "classifier_id": None})
    else:
        print_result(evaluation, evaluation.to_frame().sort_values("mean_rank", kind="stable"))
