"""What every kind of job and every stored object has in common."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Any, Generic, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from spinet.core.checks import MAX_SEED, seed_or_new
from spinet.core.limits import Limits
from spinet.core.notices import Notice
from spinet.core.parallel import ONE_THREAD, Threads

OrNull = Annotated[float | None, BeforeValidator(lambda v: None if v != v else v)]  # NaN is null


class Request(BaseModel):
    """Nothing is coerced and no unknown field is let through, so a slip cannot pass unseen."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Seeded(Request):
    seed: int | None = Field(None, ge=0, le=MAX_SEED, description="Drawn and reported if left out.")

    def with_seed(self) -> Self:
        """With a new one if it has none, so that a retry repeats the same work."""
        return self.model_copy(update={"seed": seed_or_new(self.seed)})


def example(**fields: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [fields]})


class Stored(BaseModel):
    id: str
    created_at: datetime
    notices: list[Notice]


@dataclass(frozen=True)
class Need:
    """A stored object that a job reads. `field` is the request's field that names it."""

    field: str
    kind: str
    id: str


@dataclass(frozen=True)
class NewObject:
    """An object that is ready to be stored, which gives it its id and its time."""

    kind: str
    view: dict[str, Any]  # what GET returns
    summary: dict[str, Any]  # what a list shows
    payload: bytes
    needs: list[str] = field(default_factory=list)  # objects that must outlive this one
    companions: dict[str, "NewObject"] = field(default_factory=dict)  # by the field for their id


Part = TypeVar("Part")


@dataclass(frozen=True)
class SplitWork(Generic[Part]):
    """The rest of a job, as tasks that may run in any process and in any order.

    Each carries its own seed. `finish` gets their results in the order of `tasks`.
    """

    tasks: Sequence[Callable[[Threads], Part]]
    finish: Callable[[list[Part], Threads], NewObject]


View = TypeVar("View", bound=Stored)


@dataclass(frozen=True)
class ObjectType(Generic[View]):
    name: str
    collection: str
    view: type[View]
    summary: type[Stored]
    load: Callable[[bytes], Any] = bytes  # the default is for a result that is only its view

    @property
    def noun(self) -> str:
        return self.name.replace("_", " ")

    @property
    def network_fields(self) -> list[str]:
        """Those that name the networks which it is about."""
        return [name for name in self.summary.model_fields if name.startswith("network_")]

    def product(
        self, fields: dict[str, Any], payload: bytes = b"", needs: list[str] | None = None
    ) -> NewObject:
        whole = self.view.model_validate({"id": "", "created_at": datetime.min, **fields})
        view = whole.model_dump(mode="json", by_alias=True, exclude={"id", "created_at"})
        summary = {key: value for key, value in view.items() if key in self.summary.model_fields}
        return NewObject(self.name, view, summary, payload, needs or [])


@dataclass(frozen=True)
class Context:
    limits: Limits
    inputs: Mapping[str, Any]  # each need, loaded, under its field's name
    threads: Threads = ONE_THREAD


Parameters = TypeVar("Parameters", bound=Request)


@dataclass(frozen=True)
class JobKind(Generic[Parameters]):
    result: ObjectType[Any]
    parameters: type[Parameters]
    needs: Callable[[Parameters], list[Need]]
    check: Callable[[Parameters, Context], Parameters]
    """Runs at submission. It refuses what it can, and fixes the seed for any retry."""
    run: Callable[[Parameters, Context], NewObject | SplitWork[Any]]
    further_needs: Callable[[Parameters, Mapping[str, Any]], list[Need]] = lambda *_: []
    """What only the loaded `needs` can name."""

    @property
    def name(self) -> str:
        return self.result.name

    def gather(
        self, parameters: Parameters, load: Callable[[Need], Any]
    ) -> tuple[list[Need], dict[str, Any]]:
        """All that the job reads, and the `inputs` of its context."""
        needs = self.needs(parameters)
        inputs = {need.field: load(need) for need in needs}
        further = self.further_needs(parameters, inputs)
        return needs + further, inputs | {need.field: load(need) for need in further}
