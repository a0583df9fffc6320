"""What the settings of all network models share. Each model adds its own in a subclass."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from spinet.compute.tasks import MAX_SEED

Kind = Literal["binary", "rating", "number", "category"]
Level = Literal["pooled", "within", "between"]
Rule = Literal["and", "or"]
Missing = Literal["listwise", "error", "impute", "pairwise"]

MIN_ROWS = 4  # A regression needs two of each value.


@dataclass(frozen=True, kw_only=True)
class Settings:
    """They are stored with a network, and its analyses fit their resamples with them.

    A field takes its value from the request's field of the same name, if that was given.
    """

    method: str
    missing: Missing = "listwise"

    @property
    def is_random(self) -> bool:
        """Whether a fit can depend on a seed."""
        return False

    def reseeded(self, rng: np.random.Generator) -> Self:
        """The settings for one resample, whose random steps must be its own."""
        return self


@dataclass(frozen=True, kw_only=True)
class ImputingSettings(Settings):
    """Those of the methods that regress each node with a lasso, after filling the gaps."""

    missing: Missing = "impute"
    gamma: float = 0.25
    lambda_min: float | None = None
    seed: int = 0

    @property
    def is_random(self) -> bool:
        return self.missing == "impute"

    def reseeded(self, rng: np.random.Generator) -> Self:
        return replace(self, seed=int(rng.integers(MAX_SEED)))
