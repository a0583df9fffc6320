"""Dates that a file stores as counts. A mistyped year can be past the last that Python has."""

from typing import Any

import numpy as np

_LARGEST_SECONDS = 1e17


def as_dates(counts: Any, epoch: str, unit_seconds: float, *, with_time: bool) -> list[str | None]:
    seconds = np.array(counts, float) * unit_seconds
    seconds[~(np.abs(seconds) < _LARGEST_SECONDS)] = np.nan
    moments = np.datetime64(epoch, "s") + np.floor(seconds + 1e-4).astype("timedelta64[s]")
    texts = np.datetime_as_string(moments, unit="s" if with_time else "D").tolist()
    return [None if text == "NaT" else text.replace("T", " ") for text in texts]
