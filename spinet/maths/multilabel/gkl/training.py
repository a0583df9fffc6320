"""Train GKL, or one of its cases with equal coefficients."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from spinet.compute.threads import Threads
from spinet.core.arrays import Flags
from spinet.maths.multilabel.gkl.auto import RidgeLearner
from spinet.maths.multilabel.gkl.candidates import Candidates
from spinet.maths.multilabel.gkl.coefficients import Equations
from spinet.maths.multilabel.gkl.ensemble import Ensemble, VoteSum
from spinet.maths.multilabel.gkl.forest import blend_with_trees
from spinet.maths.multilabel.gkl.learner import Learner
from spinet.maths.multilabel.gkl.paper import SvmLearner
from spinet.maths.multilabel.gkl.search import choose
from spinet.maths.multilabel.model import Decision, Fit, HeldOut, Model

_NEARLY_ALL = 0.99


def train_ensemble(
    features: sparse.csr_array, labels: Flags, candidates: Candidates, threads: Threads
) -> Fit:
    settings, rng = candidates.settings, np.random.default_rng(candidates.settings.seed)
    is_auto, is_gkl = settings.preset == "auto", settings.method == "gkl"
    learner: Learner = (RidgeLearner if is_auto else SvmLearner)(
        features, labels, candidates, rng, threads.stage(0, 40)
    )
    choice = choose(learner, labels, candidates, threads.stage(40, 70).progress)
    labelsets, trained = choice.labelsets, learner.train(choice.labelsets, threads.stage(70, 85))
    votes, (n_members, k) = trained.votes, labelsets.shape

    coefficients = np.full(n_members, 1 / n_members)
    if is_gkl:
        ridge = choice.ridge * (len(votes.truth) / len(labels))  # votes may cover only a sample
        coefficients = Equations.of(votes.cast, labelsets, votes.truth).solve(
            ridge, choice.hypergraph
        )
    vote_sum = VoteSum(labelsets, coefficients, as_means=is_auto or not is_gkl)
    ensemble = Ensemble(trained.basis, trained.members, vote_sum)

    always_top = is_auto and bool(labels.any(axis=1).mean() > _NEARLY_ALL)
    decision, forest, held_out = (
        replace(Decision.at(0.0, labels), always_top=always_top),
        None,
        None,
    )
    if (rows := trained.unseen_rows) is not None:
        scores = vote_sum(votes.cast)
        if is_gkl:
            forest, scores = blend_with_trees(
                ensemble.scaling, features, labels, rows, scores, rng, threads.stage(85, 100)
            )
        held_out = HeldOut(rows, scores)

    reported = {
        "preset": settings.preset,
        "k": k,
        "n_models": n_members,
        **({"ridge": choice.ridge, "hypergraph": choice.hypergraph} if is_gkl else {}),
        **trained.choices,
        **({"tree_share": round(forest.share, 3) if forest else 0.0} if is_gkl and is_auto else {}),
    }
    model = Model(ensemble, decision, forest=forest)
    return Fit(model, reported, candidates.notices + trained.notices, held_out)
