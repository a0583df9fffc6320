"""The backend that works in this process, within the limits that the environment sets."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from spinet.core.limits import current_limits
from spinet.core.operation import Context, Operation
from spinet.core.parallel import Threads
from spinet.core.running import run_to_end
from spinet.core.schema import Request
from spinet.data.source import Source
from spinet.data.summary import DatasetView
from spinet.interface.backend import Held
from spinet.model_file import read_model_file, write_model_file
from spinet.multilabel.evaluation.view import Evaluated
from spinet.networks.editing import NetworkChanges, edited


class LocalBackend:
    def read(self, source: Source) -> Held:
        limits = current_limits()
        table = run_to_end("reading", lambda threads: source.read(limits))
        return Held(DatasetView.of(table, source.name), table)

    def discard(self, dataset: Held) -> None:
        """Python frees it."""

    def run(
        self,
        operation: Operation[Any, Any],
        request: Request,
        inputs: Mapping[str, Held],
        view: type[BaseModel],
    ) -> Held:
        limits = current_limits()
        contents = {name: held.content for name, held in inputs.items()}

        def start(threads: Threads) -> Any:
            accepted = operation.accepted(request, limits, **contents)
            return operation.run(accepted, Context(limits, threads), **contents)

        return _held(run_to_end(operation.name.replace("_", " "), start))

    def edit(self, network: Held, changes: NetworkChanges) -> Held:
        return _held(edited(network.content, changes, current_limits()))

    def export(self, model: Held) -> bytes:
        return write_model_file(model.content)

    def load(self, path: Path) -> Held:
        return _held(read_model_file(path.read_bytes(), current_limits()))


def _held(made: Any) -> Held:
    if isinstance(made, BaseModel):
        return Held(made)
    if isinstance(made, Evaluated):
        return Held(made.view, winner=_held(made.winner) if made.winner else None)
    return Held(made.view, made)


LOCAL = LocalBackend()
