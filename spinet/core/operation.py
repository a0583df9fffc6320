"""A thing that Spinet does. A call in Python, a command and a job all run it through this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from spinet.compute.tasks import SplitWork, seed_or_new
from spinet.compute.threads import ONE_THREAD, Threads
from spinet.core.limits import Limits
from spinet.core.schema import AnyRequest, Seeded

InputKind = Literal["dataset", "network", "classifier"]
Made = TypeVar("Made")
_Given = TypeVar("_Given")

ONE_NETWORK: Mapping[str, InputKind] = {"network": "network"}


@dataclass(frozen=True)
class Context:
    limits: Limits
    threads: Threads = ONE_THREAD


def _accept(request: Any, context: Context, **inputs: Any) -> None:
    """Accept any request. It is the check of an operation that can refuse nothing beforehand."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Operation(Generic[AnyRequest, Made]):
    """`check` and `run` take the request, a `Context`, and each of `inputs` as a keyword."""

    name: str
    request: type[AnyRequest]
    inputs: Mapping[str, InputKind] = field(default_factory=dict)
    check: Callable[..., None] = _accept
    """Refuses what it can, and quickly: a server calls it before it accepts a job."""
    run: Callable[..., Made | SplitWork[Made]]
    collection: str | None = None
    """The plural that a server keeps the results under. With None it answers at once."""
    reads_dataset: Callable[[AnyRequest], bool] = lambda request: False
    """Whether its networks must come with the tables that they were estimated from."""
    is_query: bool = False
    """A server takes its fields in the query of a GET."""
    called: str | None = None
    """The name of its method and its route, if that is not `name`."""
    path: str | None = None
    """Its route under /v1, if that follows neither from its collection nor from its input."""

    @property
    def method_name(self) -> str:
        return self.called or self.name

    @property
    def route_name(self) -> str:
        return self.method_name.replace("_", "-")

    @property
    def is_of_one_network(self) -> bool:
        return self.inputs == ONE_NETWORK

    def accepted(self, request: AnyRequest, limits: Limits, **inputs: Any) -> AnyRequest:
        """The checked request, with a seed if it takes one, so that a retry does the same work."""
        if isinstance(request, Seeded) and request.is_random:
            request = request.model_copy(update={"seed": seed_or_new(request.seed)})
        self.check(request, Context(limits), **inputs)
        return request

    def id_field(self, name: str) -> str:
        """What a server calls this input, as `dataset_id`, `classifier_ids` or `network_a`."""
        kind = self.inputs[name]
        return {kind: f"{kind}_id", f"{kind}s": f"{kind}_ids"}.get(name, name)


def for_each(given: _Given | list[_Given], convert: Callable[[_Given], Made]) -> Made | list[Made]:
    """An input with a plural name is a list."""
    return list(map(convert, given)) if isinstance(given, list) else convert(given)
