"""Spinet: Ising networks and multi-label classifiers from yes/no data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spinet.multilabel.estimators import (
        BinaryRelevanceClassifier,
        BPMLLClassifier,
        GKLClassifier,
        IBLRClassifier,
        LabelPowersetClassifier,
        MLkNNClassifier,
        RAkELClassifier,
    )
    from spinet.networks.ising.estimator import IsingNetwork

__version__ = "0.1.0"
__all__ = [
    "BPMLLClassifier",
    "BinaryRelevanceClassifier",
    "GKLClassifier",
    "IBLRClassifier",
    "IsingNetwork",
    "LabelPowersetClassifier",
    "MLkNNClassifier",
    "RAkELClassifier",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that a command does not pay for libraries that it does not need.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = "networks.ising.estimator" if name == "IsingNetwork" else "multilabel.estimators"
    return getattr(import_module(f"spinet.{home}"), name)
