"""Whether a network's joint distribution is near to the data that it came from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spinet.core.arrays import Floats
from spinet.core.errors import quoted
from spinet.core.notices import Notice
from spinet.maths.ising import inference
from spinet.maths.ising.model import IsingModel
from spinet.maths.ising.sampling import Budget

FAR = 0.05  # between a node's chance and its prevalence

_STEPS = 5e7  # about a second, which the first answer from a network may have to wait
_SEED = 0  # the same network always gets the same verdict


@dataclass(frozen=True, eq=False)
class DataFit:
    model: IsingModel
    names: list[str]
    prevalences: Floats
    min_sum: int

    @cached_property
    def chances(self) -> Floats:
        return inference.summary(self.model, self.min_sum, _SEED, Budget(_STEPS)).value.chances

    @property
    def notices(self) -> list[Notice]:
        gaps = np.abs(self.chances - self.prevalences)
        if not gaps.max() > FAR:
            return []
        j = int(gaps.argmax())
        message = (
            f"This network is far from its data: it gives {quoted(self.names[j])} a chance of "
            f"{self.chances[j]:.0%}, where the data has {self.prevalences[j]:.0%}. Calibrated "
            "parameters agree with the data, and are the default for a network that has its rows."
        )
        return [Notice("far-from-data", message, "warning")]
