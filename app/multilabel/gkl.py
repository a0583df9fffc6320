"""Train a Generalized k-Labelset ensemble, or RAkEL, its case with equal coefficients."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from scipy import sparse

from app.arrays import Flags, Floats, Integers
from app.multilabel.coefficients import solve_coefficients
from app.multilabel.ensemble import Decision, Ensemble, Tally
from app.multilabel.plan import Plan
from app.multilabel.ridge import train_ridge_members
from app.multilabel.svm import train_svm_members
from app.parallel import Progress, no_progress

_NEARLY_ALL = 0.99
_THRESHOLDS = np.array(sorted(np.arange(-45, 46) / 50, key=abs))  # a tie goes to the one nearest 0


@dataclass(frozen=True)
class GklFit:
    ensemble: Ensemble
    settings: dict[str, Any]  # those given, and those chosen


def train(
    features: sparse.csr_array, labels: Flags, plan: Plan, progress: Progress = no_progress
) -> GklFit:
    """Train on (N, d) features and (N, K) labels."""
    settings, labelsets = plan.settings, plan.labelsets
    is_auto = settings.preset == "auto"
    train_members = train_ridge_members if is_auto else train_svm_members
    trained = train_members(
        features, labels, plan.tasks, np.random.default_rng(settings.seed), progress
    )

    if settings.ridge is None or settings.hypergraph is None:
        coefficients = np.full(len(labelsets), 1 / len(labelsets))
    else:
        coefficients = solve_coefficients(
            trained.votes, labelsets, labels, settings.ridge, settings.hypergraph
        )
    weights = np.repeat(coefficients[:, None], labelsets.shape[1], axis=1)
    if is_auto or settings.method == "rakel":
        weights = _as_means(weights, labelsets)
    tally = Tally(labelsets, weights)

    constants = np.select([labels.all(axis=0), ~labels.any(axis=0)], [1, -1])
    decision = Decision(0.0, False, constants)
    if is_auto:
        decision = _tune_decision(tally(trained.votes), labels, constants)

    chosen = {
        "view": trained.kernel.view.name,
        **trained.choices,
        "threshold": decision.threshold,
        "always_top_label": decision.always_top,
    }
    ensemble = Ensemble(trained.kernel, trained.members, coefficients, tally, decision)
    return GklFit(ensemble, asdict(settings) | chosen)


def _as_means(weights: Floats, labelsets: Integers) -> Floats:
    """Divide by the weight that covers each label, so that the labels' scores are comparable."""
    means = np.empty_like(weights)
    for label in np.unique(labelsets):
        covering = weights[labelsets == label]
        if covering.sum() <= np.abs(covering).sum() / 2:
            covering = np.ones_like(covering)  # they nearly cancel: a quotient would be noise
        means[labelsets == label] = covering / covering.sum()
    return means


def _tune_decision(scores: Floats, labels: Flags, constants: Integers) -> Decision:
    """The threshold with the fewest wrong labels on the leave-one-out scores."""
    always_top = bool(labels.any(axis=1).mean() > _NEARLY_ALL)
    candidates = [Decision(float(threshold), always_top, constants) for threshold in _THRESHOLDS]
    return min(candidates, key=lambda decide: np.count_nonzero(decide(scores) != labels))
