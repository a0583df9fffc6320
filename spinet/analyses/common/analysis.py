"""What an analysis consists of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from pydantic import BaseModel

from spinet.analyses.common.section import Section, Subject
from spinet.core.operation import InputKind, Operation
from spinet.core.presentation import Presentation
from spinet.core.schema import AnyRequest, AnyView

_ONE_NETWORK: Mapping[str, InputKind] = {"network": "network"}


@dataclass(frozen=True, kw_only=True, eq=False)
class Analysis(Operation[AnyRequest, AnyView], Presentation[AnyView]):
    inputs: Mapping[str, InputKind] = field(default_factory=lambda: _ONE_NETWORK)
    description: str
    """One sentence, for its docstring and its route."""
    result: type[AnyView]
    summary: type[BaseModel] | None = None
    """The part of `result` that a server's lists show. By default, all of it."""
    called: str | None = None
    """The name of its method and its route, if that is not `name`."""
    section: Callable[[AnyView, Subject], Section] | None = None
    position: int = 100
    """Of its section. Lower ones come first."""

    @property
    def method_name(self) -> str:
        return self.called or self.name

    @property
    def route_name(self) -> str:
        return self.method_name.replace("_", "-")

    @property
    def is_of_one_network(self) -> bool:
        return self.inputs == _ONE_NETWORK

    @property
    def is_a_property(self) -> bool:
        """It is quick and has no settings, so every network has it, and so does every report."""
        return self.is_of_one_network and not self.collection and not self.request.model_fields
