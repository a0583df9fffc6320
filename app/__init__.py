"""Spinet: Ising networks and multi-label classifiers from yes/no data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from app.ising.estimator import IsingNetwork
    from app.multilabel.estimator import GKLClassifier

__version__ = "0.1.0"
__all__ = ["GKLClassifier", "IsingNetwork"]

_HOMES = {"GKLClassifier": "app.multilabel.estimator", "IsingNetwork": "app.ising.estimator"}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that a command does not pay for libraries that it does not need.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
