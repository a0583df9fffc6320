"""The Spinet service. It also exports the library's estimators, as the first release did."""

from typing import TYPE_CHECKING, Any

import spinet
from spinet import __version__ as __version__

if TYPE_CHECKING:
    from spinet import (
        BinaryRelevanceClassifier,
        BPMLLClassifier,
        GKLClassifier,
        IBLRClassifier,
        IsingNetwork,
        LabelPowersetClassifier,
        MLkNNClassifier,
        RAkELClassifier,
    )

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


if not TYPE_CHECKING:  # or a checker would accept any name

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(spinet, name)
