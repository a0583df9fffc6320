"""Run a job with no server, exactly as a worker would."""

from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from rich.console import Console
from rich.progress import Progress

from app.kinds.base import Context, JobKind, Parameters, SplitWork
from app.settings import load_settings
from app.worker.pool import Pool
from spinet.core.errors import InvalidInputError
from spinet.core.notices import Notice
from spinet.core.parallel import Threads, count_cores
from spinet.core.validation import explain
from spinet.data.readers import ReadOptions, read_file
from spinet.data.table import Table

Model = TypeVar("Model", bound=BaseModel)

_ID = "local"


def read(path: Path, options: list[str] | None, labels_file: Path | None = None) -> Table:
    label_list = labels_file.read_bytes() if labels_file else None
    fields: dict[str, Any] = pairs("--read", options)
    if "missing_values" in fields:
        fields["missing_values"] = [fields["missing_values"]]
    return read_file(path, _validated(ReadOptions, fields), load_settings(), path.name, label_list)


def read_training_set(
    path: Path, options: list[str] | None, labels: list[str]
) -> tuple[Table, list[str]]:
    """Return the table, and the names of the label columns that `--labels` gave."""
    if len(labels) == 1 and labels[0].lower().endswith(".xml") and Path(labels[0]).is_file():
        return read(path, options, Path(labels[0])), []
    beside = path.with_suffix(".xml")  # where MULAN keeps it
    if not labels and path.suffix.lower() == ".arff" and beside.is_file():
        table = read(path, options, beside)
        notice = Notice("labels-file", f"The labels are those that {beside.name} lists.")
        return replace(table, notices=[*table.notices, notice]), []
    table = read(path, options)
    lists = ([given] if table.find(given) else given.split(",") for given in labels)
    return table, list(chain.from_iterable(lists))


def run(kind: JobKind[Parameters], fields: dict[str, Any], table: Table) -> Any:
    request = _validated(kind.parameters, {"dataset_id": _ID, **fields})
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Starting (a first run may compile)", total=None)

        def report(done: int, total: int) -> None:
            bar.update(task, description="Working", completed=done, total=total)

        context = Context(load_settings(), {"dataset_id": table}, Threads(count_cores(), report))
        product = kind.run(kind.check(request, context), context)
        if isinstance(product, SplitWork):
            with Pool(min(count_cores(), len(product.tasks))) as pool:
                product = pool.complete(product, lambda: False, report)
    return kind.result.view.model_validate(
        {"id": _ID, "created_at": datetime.now(UTC), **product.view}
    )


def method_fields(given: str) -> dict[str, str]:
    """From METHOD, or METHOD:PRESET."""
    return dict(zip(("method", "preset"), given.split(":", 1), strict=False))


def pairs(flag: str, given: list[str] | None) -> dict[str, str]:
    for text in given or []:
        if "=" not in text:
            raise InvalidInputError(f"{flag} takes NAME=VALUE, not {text!r}.")
    return dict(text.split("=", 1) for text in given or [])


def _validated(model: type[Model], fields: dict[str, Any]) -> Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise InvalidInputError(" ".join(explain(error.errors(), fields).values())) from None
