"""Run a job in this process, exactly as a worker would."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from rich.console import Console
from rich.progress import Progress

from app.errors import InvalidInputError
from app.kinds.base import Context, JobKind, Parameters, Stored
from app.kinds.validation import explain
from app.parallel import count_cores
from app.readers import ReadOptions, read_file
from app.settings import load_settings
from app.table import Table

Model = TypeVar("Model", bound=BaseModel)

_ID = "local"


def read(path: Path, options: list[str] | None, label_list: bytes | None = None) -> Table:
    fields: dict[str, Any] = pairs("--read", options)
    if "missing_values" in fields:
        fields["missing_values"] = [fields["missing_values"]]
    return read_file(path, _validated(ReadOptions, fields), load_settings(), path.name, label_list)


def run(kind: JobKind[Parameters], fields: dict[str, Any], table: Table) -> Stored:
    request = _validated(kind.parameters, {"dataset_id": _ID, **fields})
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Working (the first run also compiles)", total=None)

        def report(done: int, total: int) -> None:
            bar.update(task, description="Working", completed=done, total=total)

        context = Context(load_settings(), {"dataset_id": table}, count_cores(), report)
        product = kind.run(kind.check(request, context), context)
    return kind.result.view.model_validate(
        {"id": _ID, "created_at": datetime.now(UTC), **product.view}
    )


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
