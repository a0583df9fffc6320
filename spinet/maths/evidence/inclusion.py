"""From rows to each pair's inclusion probability."""

from typing import NamedTuple

import numpy as np

from spinet.compute.threads import limit_blas
from spinet.core.arrays import Flags, Floats
from spinet.maths.design import Design
from spinet.maths.evidence.quadratic import Pseudolikelihood
from spinet.maths.evidence.sampler import SLAB_SIZE, run_chains
from spinet.maths.mixed.estimation import usable_items
from spinet.maths.mixed.imputation import fill_gaps
from spinet.maths.mixed.model import MixedRows

N_CHAINS, N_SWEEPS = 4, 500

_PILOT_SWEEPS = 75
_MOST_ODDS = 1e12


class Inclusion(NamedTuple):
    """The matrices are (p, p), and filled above the diagonal."""

    probabilities: Floats
    bayes_factors: Floats  # The prior odds of an edge are 1.
    errors: Floats  # of the probabilities, from how far the chains disagree
    is_weighed: Flags  # The data says something of the pair.
    slab_size: float


def weigh_edges(rows: MixedRows, design: Design, design_effect: float, seed: int) -> Inclusion:
    p, rng, (usable, items) = rows.shape[1], np.random.default_rng(seed), usable_items(rows, design)
    found = Inclusion(
        np.full((p, p), 0.5), np.ones((p, p)), np.zeros((p, p)), np.zeros((p, p), bool), SLAB_SIZE
    )
    with limit_blas(1):
        filled = fill_gaps(items, design, seed)
        if not np.triu(np.isfinite(filled.inflation), k=1).any():
            return found
        joint = Pseudolikelihood(filled, design, design_effect)
        theta = joint.ridge_fit(SLAB_SIZE**2)
        # A fit with all pairs overshoots, so expand again about the sparser posterior mean.
        pilot = run_chains(joint.about(theta), joint.starts, theta, 2, _PILOT_SWEEPS, rng)
        centre = np.mean([chain.theta for chain in pilot], axis=0)
        chains = run_chains(joint.about(centre), joint.starts, theta, N_CHAINS, N_SWEEPS, rng)

    inclusion, exclusion, _, slab_sizes = map(np.array, zip(*chains, strict=True))
    pairs = tuple(np.flatnonzero(usable)[joint.pairs].T)
    odds = inclusion.sum(axis=0) / exclusion.sum(axis=0)
    found.probabilities[pairs], found.is_weighed[pairs] = inclusion.mean(axis=0).clip(0, 1), True
    found.bayes_factors[pairs] = odds.clip(1 / _MOST_ODDS, _MOST_ODDS)
    found.errors[pairs] = inclusion.std(axis=0, ddof=1) / N_CHAINS**0.5
    return found._replace(slab_size=float(slab_sizes.mean()))
