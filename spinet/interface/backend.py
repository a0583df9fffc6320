"""Where the work is done: in this process, or on a server."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from pydantic import BaseModel

from spinet.core.operation import Operation
from spinet.core.schema import Request
from spinet.data.source import Source
from spinet.networks.editing import NetworkChanges


@dataclass(frozen=True)
class Held:
    """What a backend made: all that a user is told of it, and what the backend knows it by."""

    view: Any
    content: Any = None  # in this process: the table, the network or the classifier
    id: str | None = None  # on a server
    winner: "Held | None" = None  # the classifier that an evaluation trained


class Backend(Protocol):
    def read(self, source: Source) -> Held: ...

    def discard(self, dataset: Held) -> None:
        """Nobody needs it any more. This never fails."""

    def run(
        self,
        operation: Operation[Any, Any],
        request: Request,
        inputs: Mapping[str, Held],
        view: type[BaseModel],
    ) -> Held: ...

    def edit(self, network: Held, changes: NetworkChanges) -> Held: ...

    def export(self, model: Held) -> bytes: ...

    def load(self, path: Path) -> Held: ...
