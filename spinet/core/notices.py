"""How anything that was dropped, recoded or assumed is told to the user."""

import sys
import warnings
from collections.abc import Iterable
from types import FrameType
from typing import Any, Literal

from pydantic import Field
from pydantic.dataclasses import dataclass

Severity = Literal["info", "warning"]

MANY_DROPPED = 0.05  # a larger share of dropped rows can bias a result

# These codes can always change a conclusion. The first release stored no severity, so its notices
# get theirs from here as well.
_WARNINGS = frozenset({
    "header-assumed", "sheet", "words-among-numbers",
    "many-rows-dropped", "no-variance", "no-variance-given-min-sum", "identical-columns",
    "separation", "determined-nodes", "not-converged", "empty-network",
    "baseline-differs", "draws-without-variance", "few-draws", "groups-overlap", "min-sum-ignored",
    "no-shift",
    "constant-labels", "labels-left-out", "training-data", "unknown-categories", "unknown-text",
})  # fmt: skip


def _usual_severity(fields: dict[str, Any]) -> Severity:
    return "warning" if fields["code"] in _WARNINGS else "info"


@dataclass(frozen=True)
class Notice:
    code: str
    message: str
    severity: Severity = Field(
        default_factory=_usual_severity, description="A `warning` can change a conclusion."
    )
    values: dict[str, Any] = Field(
        default_factory=dict,
        exclude_if=lambda values: not values,
        description="What a program needs to word it, or to cure it.",
    )

    def __hash__(self) -> int:
        return hash(self.message)

    def with_values(self, **values: Any) -> "Notice":
        return Notice(self.code, self.message, self.severity, values)


class SpinetWarning(UserWarning):
    """Something was dropped, recoded or assumed that can change a conclusion.

    Attributes
    ----------
    code : str
        The notice's code, such as "many-rows-dropped". Programs can rely on it.
    """

    code: str


def severity_of_dropping(n_dropped: int, n_rows: int) -> Severity:
    return "warning" if n_dropped > MANY_DROPPED * n_rows else "info"


def warn_of(notices: Iterable[Notice]) -> None:
    """Issue those that are warnings, from the line that called into the library."""
    for notice in notices:
        if notice.severity == "warning":
            warning = SpinetWarning(notice.message)
            warning.code = notice.code
            warnings.warn(warning, stacklevel=_levels_to_caller())


def _levels_to_caller() -> int:
    frame: FrameType | None = sys._getframe(1)
    levels = 1
    while frame and frame.f_globals.get("__name__", "").startswith("spinet."):
        frame, levels = frame.f_back, levels + 1
    return levels
