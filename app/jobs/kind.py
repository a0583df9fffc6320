"""One of the library's operations as a job, whose request names its inputs by their ids."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from app.jobs.objects import NewObject, ObjectType
from spinet.core.limits import Limits
from spinet.core.operation import Operation, for_each
from spinet.core.schema import Request

Ids = Mapping[str, Any]  # by the request's field: an id, a list of them, or None


class Need(NamedTuple):
    """A stored object that a job reads. `field` is the request's field that leads to it."""

    field: str
    kind: str
    id: str


@dataclass(frozen=True)
class JobKind:
    operation: Operation[Any, Any]
    parameters: type[Request]  # the library's request, and the ids
    result: ObjectType[Any]
    store: Callable[[Ids, Any], NewObject]

    @property
    def name(self) -> str:
        return self.operation.name

    def split(self, parameters: Mapping[str, Any]) -> tuple[Request, Ids]:
        ids = {
            field: parameters.get(field)
            for field in map(self.operation.id_field, self.operation.inputs)
        }
        fields = {field: value for field, value in parameters.items() if field not in ids}
        return self.operation.request.model_validate(fields), ids

    def gather(
        self, request: Request, ids: Ids, load: Callable[[Need], Any]
    ) -> tuple[list[Need], dict[str, Any]]:
        """Load what the job reads. Return those needs, and the operation's inputs."""
        needs, inputs = [], {}

        def one(field: str, kind: str, object_id: str) -> Any:
            needs.append(Need(field, kind, object_id))
            loaded = load(needs[-1])
            if self.operation.reads_dataset(request) and loaded.origin:
                needs.append(Need(field, "dataset", loaded.origin.dataset_id))
                loaded = replace(loaded, table=load(needs[-1]))
            return loaded

        for name, kind in self.operation.inputs.items():
            if (given := ids[field := self.operation.id_field(name)]) is not None:
                inputs[name] = for_each(given, partial(one, field, kind))
        return needs, inputs

    def accept(
        self, parameters: Request, limits: Limits, load: Callable[[Need], Any]
    ) -> tuple[dict[str, Any], list[Need]]:
        """Refuse what can be refused. Return the parameters to keep, and what they need."""
        request, ids = self.split(parameters.model_dump())
        needs, inputs = self.gather(request, ids, load)
        accepted = self.operation.accepted(request, limits, **inputs)
        return accepted.model_dump(mode="json") | dict(ids), needs
