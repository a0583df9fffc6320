"""Rows that follow a Gaussian network."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.special import ndtr

from spinet.core.arrays import Floats, Integers
from spinet.core.notices import Notice
from spinet.networks.gaussian.model import GaussianModel
from spinet.networks.gaussian.rows import NumberRows
from spinet.networks.model import Population

_NOT_CUT = Notice(
    "continuous-simulation",
    "This network came without its rows, so the simulated answers are continuous. Ratings would "
    "recover fewer edges. For those, estimate the network from its dataset.",
    "warning",
)


def population(
    model: GaussianModel, rows: NumberRows | None, rng: np.random.Generator
) -> Population[NumberRows]:
    """Each item's answers occur in the shares that they have in `rows`."""
    if rows is None:
        return Population(partial(_draw, model.mixing(), []), [_NOT_CUT])
    margins = [np.unique(own[~np.isnan(own)], return_counts=True) for own in rows.values.T]
    return Population(partial(_draw, model.mixing(), margins), [])


def _draw(
    mixing: Floats,
    margins: Sequence[tuple[Floats, Integers]],
    n_rows: int,
    rng: np.random.Generator,
) -> NumberRows:
    values = rng.standard_normal((n_rows, len(mixing))) @ mixing
    for column, (answers, counts) in zip(values.T, margins, strict=False):
        ranks = counts.cumsum().searchsorted(ndtr(column) * counts.sum())
        column[:] = answers[ranks] if len(answers) else np.nan
    return NumberRows(values)
