"""What the settings of all network models share. Each model adds its own in a subclass."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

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
