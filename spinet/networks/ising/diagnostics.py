"""What a researcher should know about a fit before reading its edges."""

from collections.abc import Iterator, Sequence

import numpy as np

from spinet.core.arrays import Array, Flags, Floats
from spinet.core.compiled import compiled
from spinet.core.errors import listing
from spinet.core.notices import Notice
from spinet.networks.ising.rows import BinaryRows, IsingRows
from spinet.networks.ising.solver.choice import Choices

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
            "After the correction for a selected sum, these nodes have fewer than two of one "
            "value, so they were not regressed on the others: {}.",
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
    rows: IsingRows, filled: BinaryRows, slopes: Floats, intercepts: Floats, min_sum: int | None
) -> Floats:
    """The share of a majority guess's errors that each node's regression avoids, on its own rows.

    Only real answers are scored. It is NaN for a node that has one value only.
    """
    counts = np.zeros((3, len(slopes)))
    by_predictor, intercepts = np.ascontiguousarray(slopes.T), np.ascontiguousarray(intercepts)
    gaps = np.tile(_gap_bits(rows), (len(filled) // len(rows), 1))
    for block, own in zip(filled.blocks(), BinaryRows(gaps, len(slopes)).blocks(), strict=True):
        _count_errors(block, own, by_predictor, intercepts, int(min_sum or 0), counts)
    n_rows, n_ones, n_wrong = counts
    minority = np.minimum(n_ones, n_rows - n_ones)
    shares: Floats = 1 - n_wrong / np.where(minority > 0, minority, np.nan)
    return shares


def _gap_bits(rows: IsingRows) -> Array:
    return np.zeros_like(rows.bits) if isinstance(rows, BinaryRows) else rows.gaps.bits


@compiled
def _count_errors(
    rows: Array, gaps: Array, by_predictor: Floats, intercepts: Floats, min_sum: int, counts: Floats
) -> None:
    """Add each node's rows, ones and errors. BLAS threads would spin on, and slow the next fit."""
    p = len(intercepts)
    log_odds, ones = np.empty(p), np.empty(p + 1, np.uint64)
    for i, row in enumerate(rows):
        n_ones = 0
        for k in range(p):
            log_odds[k], ones[n_ones] = intercepts[k], k
            n_ones += row[k]
        for k in ones[:n_ones]:
            for node in range(p):
                log_odds[node] += by_predictor[k, node]
        for node in range(p):
            is_one = row[node] == 1
            is_forced = is_one and n_ones == min_sum  # by the selection
            is_free = not is_forced and not gaps[i, node]
            counts[0, node] += is_free
            counts[1, node] += is_free & is_one
            counts[2, node] += is_free & (is_one != (log_odds[node] > 0))
