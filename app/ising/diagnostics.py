"""What a researcher should know about a fit before reading its edges."""

from collections.abc import Iterator, Sequence

import numpy as np

from app.arrays import Flags, Floats
from app.errors import listing
from app.ising.rows import BinaryRows
from app.ising.solver.choice import Choices
from app.notices import Notice

_CONVERGED = 1e-6
_DETERMINED = 0.99


def diagnose(
    names: Sequence[str], usable: Flags, choices: Choices, weights: Floats
) -> Iterator[Notice]:
    def nodes(flags: Flags) -> str:
        return listing([names[j] for j in np.flatnonzero(flags).tolist()], most=30)

    def pairs(flags: Flags) -> str:
        found = np.argwhere(np.triu(flags & np.outer(usable, usable), k=1))
        return listing([(str(names[j]), str(names[k])) for j, k in found], most=30)

    empty_cells = np.maximum(choices.empty_cells, choices.empty_cells.T)
    copies = (empty_cells == 2) & (choices.empty_cells == choices.empty_cells.T)
    findings = {
        "no-variance": (
            nodes(~usable),
            "These nodes have fewer than two of one value, so they have no edges: {}.",
        ),
        "no-variance-given-min-sum": (
            nodes(usable & np.isnan(choices.lambdas)),
            "After the min_sum correction these nodes have fewer than two of one value, so they "
            "were not regressed on the others: {}.",
        ),
        "identical-columns": (
            pairs(copies),
            "These pairs are identical or exactly opposite: {}. Their weight is limited only by "
            "the penalty. Exclude one of each pair.",
        ),
        "separation": (
            pairs((empty_cells == 1) & (weights != 0)),
            "In these pairs one combination of values never occurs (separation): {}. The sign of "
            "their edge is sound, but its size depends on the penalty.",
        ),
        "determined-nodes": (
            nodes(choices.explained > _DETERMINED),
            "The other nodes predict these perfectly, so their weights depend on the penalty: {}.",
        ),
        "not-converged": (
            nodes(~(choices.violations <= _CONVERGED)),
            "The solver stopped short of the optimum for {}. Their weights are approximate.",
        ),
        "empty-network": (
            "" if weights.any() else "No edge passed the EBIC",
            '{}. More rows, a lower gamma or the rule "or" may find some.',
        ),
    }
    for code, (subject, message) in findings.items():
        if subject:
            yield Notice(code, message.format(subject))


def predictability(
    rows: BinaryRows, slopes: Floats, intercepts: Floats, min_sum: int | None
) -> Floats:
    """The share of a majority guess's errors that each node's regression avoids, on its own rows.

    NaN for a node that has one value only.
    """
    n_rows, n_ones, n_wrong = np.zeros((3, len(slopes)))
    for block in rows.blocks():
        is_one = block == 1
        is_forced = is_one & (is_one.sum(axis=1) == (min_sum or -1))[:, None]
        n_rows += len(block) - is_forced.sum(axis=0)
        n_ones += (is_one & ~is_forced).sum(axis=0)
        n_wrong += (((block @ slopes.T + intercepts > 0) != is_one) & ~is_forced).sum(axis=0)
    minority = np.minimum(n_ones, n_rows - n_ones)
    shares: Floats = 1 - n_wrong / np.where(minority > 0, minority, np.nan)
    return shares
