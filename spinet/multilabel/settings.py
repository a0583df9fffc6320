"""What a user may set, and which method takes what."""

from dataclasses import dataclass
from typing import Literal, get_args

from spinet.core.checks import MAX_SEED, check_choice, check_number
from spinet.core.errors import InvalidInputError

Method = Literal["gkl", "rakel", "label_powerset", "binary_relevance", "mlknn", "iblr", "bpmll"]
Preset = Literal["auto", "paper"]

METHODS: tuple[Method, ...] = get_args(Method)
ENSEMBLES = METHODS[:4]

_TAKEN_BY = {
    "k": ("gkl", "rakel"),
    "n_models": ("gkl", "rakel"),
    "ridge": ("gkl",),
    "hypergraph": ("gkl",),
}


@dataclass(frozen=True)
class MethodSettings:
    """None leaves the choice to the training."""

    method: Method = "gkl"
    preset: Preset = "auto"
    k: int | None = None
    n_models: int | None = None
    ridge: float | None = None
    hypergraph: float | None = None
    seed: int | None = None

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        check_choice("preset", self.preset, get_args(Preset))
        check_number("k", self.k, 1, whole=True)
        check_number("n_models", self.n_models, 1, whole=True)
        check_number("ridge", self.ridge, 0)
        check_number("hypergraph", self.hypergraph, 0)
        check_number("seed", self.seed, 0, MAX_SEED, whole=True)
        for name, methods in _TAKEN_BY.items():
            if getattr(self, name) is not None and self.method not in methods:
                raise InvalidInputError(
                    f"{name} is a setting of {' and '.join(methods)}, not of {self.method}. Leave "
                    "it out.",
                    f"/{name}",
                )
