"""Train a classifier of any method."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from spinet.core.arrays import Flags
from spinet.core.checks import seed_or_new
from spinet.core.errors import InvalidInputError, listing
from spinet.core.notices import Notice
from spinet.core.parallel import ONE_THREAD, Threads
from spinet.multilabel.baselines.bpmll import train_bpmll
from spinet.multilabel.baselines.neighbours import train_iblr, train_mlknn
from spinet.multilabel.gkl.plan import Plan, make_plan
from spinet.multilabel.gkl.training import train_ensemble
from spinet.multilabel.model import Fit
from spinet.multilabel.settings import ENSEMBLES, MethodSettings

MIN_ROWS = 2

_BASELINES = {"mlknn": train_mlknn, "iblr": train_iblr, "bpmll": train_bpmll}


def check_training(labels: Flags, settings: MethodSettings) -> Plan | None:
    """Refuse what cannot be trained on the (N, K) labels, and plan an ensemble. This is quick."""
    if len(labels) < MIN_ROWS:
        raise InvalidInputError(f"Training needs at least {MIN_ROWS} rows, not {len(labels)}.")
    return make_plan(labels, settings) if settings.method in ENSEMBLES else None


def train(
    features: sparse.csr_array,
    labels: Flags,
    names: list[str],
    settings: MethodSettings,
    threads: Threads = ONE_THREAD,
) -> Fit:
    """Train on (N, d) features and (N, K) labels."""
    settings = replace(settings, seed=seed_or_new(settings.seed))
    notices = []
    if plan := check_training(labels, settings):
        fit = train_ensemble(features, labels, plan, threads)
    else:
        rng = np.random.default_rng(settings.seed)
        fit = _BASELINES[settings.method](features, labels, rng, threads)
        if settings.preset != "auto":
            message = f"{settings.method} has one form only, so the preset made no difference."
            notices.append(Notice("preset-unused", message))

    for word, constant in (("never", ~labels.any(axis=0)), ("always", labels.all(axis=0))):
        if constant.any():
            found = listing([names[j] for j in np.flatnonzero(constant)], most=30)
            message = f"These labels are {word} present, so they are {word} predicted: {found}."
            notices.append(Notice("constant-labels", message))
    reported = {"method": settings.method, **fit.settings, "seed": settings.seed}
    return Fit(fit.model, reported, fit.notices + notices)
