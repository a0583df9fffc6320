"""How anything that was dropped, recoded or assumed is told to the user."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Notice:
    code: str
    message: str
