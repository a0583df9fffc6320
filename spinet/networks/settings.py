"""The settings of an estimate. They are stored with a network, and its analyses refit with them."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from spinet.core.checks import MAX_SEED, check_choice, check_number

Rule = Literal["and", "or"]
Missing = Literal["listwise", "error", "impute", "pairwise"]
Correlation = Literal["spearman", "pearson", "polychoric"]

MIN_ROWS = 4  # two of each value


@dataclass(frozen=True)
class FitSettings:
    gamma: float = 0.25
    rule: Rule = "and"
    min_sum: int | None = None
    lambda_min: float | None = None
    method: str = "elasso"
    missing: Missing = "listwise"
    correlation: Correlation | None = None
    calibrated: bool = False
    seed: int = 0  # for imputation and calibration

    def __post_init__(self) -> None:
        check_number("gamma", self.gamma, 0)
        check_choice("rule", self.rule, ("and", "or"))
        check_number("min_sum", self.min_sum, 0, whole=True)
        check_number("lambda_min", self.lambda_min, 0)
        check_number("seed", self.seed, 0, MAX_SEED, whole=True)

    def reseeded(self, rng: np.random.Generator) -> "FitSettings":
        """For a resample, whose gaps are filled afresh."""
        return replace(self, seed=int(rng.integers(MAX_SEED)))
