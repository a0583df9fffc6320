"""The settings of an estimate. They are stored with a network, and its analyses refit with them."""

from dataclasses import dataclass
from typing import Literal

from spinet.core.checks import check_choice, check_number

Rule = Literal["and", "or"]

MIN_ROWS = 4  # two of each value


@dataclass(frozen=True)
class FitSettings:
    gamma: float = 0.25
    rule: Rule = "and"
    min_sum: int | None = None
    lambda_min: float | None = None
    method: str = "elasso"

    def __post_init__(self) -> None:
        check_number("gamma", self.gamma, 0)
        check_choice("rule", self.rule, ("and", "or"))
        check_number("min_sum", self.min_sum, 0, whole=True)
        check_number("lambda_min", self.lambda_min, 0)
