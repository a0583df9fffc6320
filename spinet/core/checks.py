"""Checks that the estimators share. The service's schemas make the same ones, earlier."""

import math
import secrets
from collections.abc import Collection, Sequence
from numbers import Integral, Real

import numpy as np
from scipy import sparse

from spinet.core.errors import InvalidInputError, listing, quoted

MAX_SEED = 2**53 - 1  # the largest that survives a JavaScript client


def seed_or_new(seed: int | None) -> int:
    return secrets.randbits(32) if seed is None else int(seed)


def check_number(
    name: str, value: object, least: float, most: float = math.inf, *, whole: bool = False
) -> None:
    """Refuse a setting that is given but out of range."""
    if value is None:
        return
    number = float(value) if isinstance(value, Real) else math.nan
    in_range = math.isfinite(number) and least <= number <= most
    if not in_range or (whole and not isinstance(value, Integral)):
        kind = "a whole number" if whole else "a number"
        span = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
        raise InvalidInputError(f"{name} must be {kind} {span}, not {quoted(value)}.", f"/{name}")


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        message = f"{name} must be one of {listing(list(choices))}, not {quoted(value)}."
        raise InvalidInputError(message, f"/{name}")


def check_zero_one(matrix: sparse.csr_array, names: Sequence[str]) -> None:
    """Refuse any value but 0, 1 and NaN."""
    wrong = (matrix.data != 0) & (matrix.data != 1) & ~np.isnan(matrix.data)
    if wrong.any():
        column = int(matrix.indices[wrong].min())
        values = np.unique(matrix[:, [column]].toarray()).tolist()
        raise InvalidInputError(
            f"Column {quoted(names[column])} holds {listing(values)}. Recode it to 0 and 1."
        )
