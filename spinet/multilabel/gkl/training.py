"""Train GKL, or one of its cases with equal coefficients."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from spinet.core.arrays import Flags, Floats
from spinet.core.parallel import Threads
from spinet.multilabel.calibration import Calibration
from spinet.multilabel.gkl.auto import RidgeLearner
from spinet.multilabel.gkl.coefficients import Equations
from spinet.multilabel.gkl.ensemble import Ensemble, VoteSum
from spinet.multilabel.gkl.learner import Learner
from spinet.multilabel.gkl.paper import SvmLearner
from spinet.multilabel.gkl.plan import Plan
from spinet.multilabel.gkl.search import choose
from spinet.multilabel.model import Decision, Fit, Model

_NEARLY_ALL = 0.99
_THRESHOLDS = sorted((step / 50 for step in range(-45, 46)), key=abs)  # a tie goes towards 0


def train_ensemble(features: sparse.csr_array, labels: Flags, plan: Plan, threads: Threads) -> Fit:
    settings, rng = plan.settings, np.random.default_rng(plan.settings.seed)
    is_auto, is_gkl = settings.preset == "auto", settings.method == "gkl"
    learner: Learner = (RidgeLearner if is_auto else SvmLearner)(
        features, labels, plan, rng, threads.stage(0, 40)
    )
    choice = choose(learner, labels, plan, threads.stage(40, 70).progress)
    labelsets, trained = choice.labelsets, learner.train(choice.labelsets, threads.stage(70, 95))
    votes, (n_members, k) = trained.votes, labelsets.shape

    coefficients = np.full(n_members, 1 / n_members)
    if is_gkl:
        ridge = choice.ridge * (len(votes.truth) / len(labels))  # votes may cover only a sample
        coefficients = Equations.of(votes.cast, labelsets, votes.truth).solve(
            ridge, choice.hypergraph
        )
    vote_sum = VoteSum(labelsets, coefficients, as_means=is_auto or not is_gkl)

    decision, calibration = Decision.at(0.0, labels), None
    if is_auto:
        scores = vote_sum(votes.cast)
        always_top = bool(labels.any(axis=1).mean() > _NEARLY_ALL)
        decision = _tuned(replace(decision, always_top=always_top), scores, votes.truth)
        calibration = Calibration.fit(scores, votes.truth)

    reported = {
        "preset": settings.preset,
        "k": k,
        "n_models": n_members,
        **({"ridge": choice.ridge, "hypergraph": choice.hypergraph} if is_gkl else {}),
        **trained.choices,
        "score_threshold": decision.threshold,
        "always_top_label": decision.always_top,
    }
    model = Model(Ensemble(trained.basis, trained.members, vote_sum), decision, calibration)
    return Fit(model, reported, plan.notices + trained.notices)


def _tuned(decision: Decision, scores: Floats, truth: Flags) -> Decision:
    """With the threshold that gets the fewest labels wrong."""
    candidates = (replace(decision, threshold=threshold) for threshold in _THRESHOLDS)
    return min(candidates, key=lambda decide: np.count_nonzero(decide(scores) != truth))
