"""What a network model must offer: rows in, weights out.

Centralities, resampling, comparisons, figures and exports use nothing else of it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, Self, TypeVar

import numpy as np

from spinet.core.arrays import Array, Flags, Floats, Integers
from spinet.core.notices import Notice
from spinet.core.parallel import Threads
from spinet.networks.settings import FitSettings, Missing

if TYPE_CHECKING:  # the mathematics imports this module, and must not load the readers
    from spinet.data.prepare.items import Items
    from spinet.data.table import Column
    from spinet.networks.view import NetworkView


class Rows(Protocol):
    """The coded rows that a network is estimated from, as a dataclass of arrays."""

    @property
    def shape(self) -> tuple[int, int]: ...

    def __len__(self) -> int: ...

    def __add__(self, below: Self) -> Self: ...

    def take(self, rows: Integers | Flags) -> Self: ...

    def with_columns(self, order: list[int]) -> Self: ...

    def lack_variance(self) -> Flags:
        """By column: it varies too little to have edges."""


class Parameters(Protocol):
    """A dataclass of arrays."""

    @property
    def weights(self) -> Floats:
        """(p, p), symmetric, with a zero diagonal."""


OwnRows = TypeVar("OwnRows", bound=Rows)
OwnParameters = TypeVar("OwnParameters", bound=Parameters)


class CodedRows(NamedTuple, Generic[OwnRows]):
    rows: OwnRows
    kept: Flags  # by selected row
    notices: list[Notice]
    n_missing: int = 0  # answers, in the rows that were kept
    columns: Sequence["Column"] = ()  # the items as they were coded, in all selected rows


@dataclass(frozen=True)
class Estimate(Generic[OwnParameters]):
    model: OwnParameters
    node_fields: Mapping[str, Array]  # any of those that `Node` has
    notices: list[Notice]


class Population(NamedTuple, Generic[OwnRows]):
    draw: Callable[[int, np.random.Generator], OwnRows]  # that many rows. It must pickle.
    notices: list[Notice]


@dataclass(frozen=True, kw_only=True)
class NetworkModel(Generic[OwnRows, OwnParameters]):
    title: str
    methods: tuple[str, ...]
    """The values of a request's `method` that choose it."""
    stored_classes: tuple[type[Any], ...]
    """Those of its rows and its parameters."""
    code: Callable[["Items", str], CodedRows[OwnRows]]
    """From the items and the request's `missing`."""
    check: Callable[[OwnRows, FitSettings], None]
    estimate: Callable[[OwnRows, Sequence[str], FitSettings, Threads], Estimate[OwnParameters]]
    refit: Callable[[OwnRows, FitSettings, Threads], tuple[Floats, Flags]]
    """The weights alone, and the nodes that were set aside. No resample may make it fail."""
    rebuild: Callable[["NetworkView"], OwnParameters]
    """From a model file, which it must not trust."""
    describe: Callable[["NetworkView"], str]
    """The start of a paper's methods paragraph."""
    references: Mapping[str, str]
    """By the form in which `describe` cites them."""
    predictability: str = ""
    """What that is for its nodes, in a methods paragraph."""
    population: (
        Callable[[OwnParameters, OwnRows | None, np.random.Generator], Population[OwnRows]] | None
    ) = None
    """For studies of sample size. It gets the network's own rows, if there are any."""
    takes_numbers: bool = False
    """If so, a column is not taken for an ID just because all of its numbers differ."""
    missing: tuple[Missing, ...] = ("listwise", "error")
    own_fields: tuple[str, ...] = ()
    """Those of a request that other models refuse."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """For a request's fields, where they differ from eLasso's."""
