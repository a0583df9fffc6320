"""Train a classifier of any method."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from spinet.compute.tasks import seed_or_new
from spinet.compute.threads import ONE_THREAD, Threads
from spinet.core.arrays import Flags
from spinet.core.errors import InvalidInputError, listing
from spinet.core.notices import Notice
from spinet.maths.multilabel.baselines.bpmll import train_bpmll
from spinet.maths.multilabel.baselines.neighbours import train_iblr, train_mlknn
from spinet.maths.multilabel.deciding import finished
from spinet.maths.multilabel.gkl.candidates import Candidates, list_candidates
from spinet.maths.multilabel.gkl.training import train_ensemble
from spinet.maths.multilabel.held_out import Verdicts, cross_validate, verdicts
from spinet.maths.multilabel.model import Fit, HeldOut, Model
from spinet.maths.multilabel.settings import ENSEMBLES, TAKEN_BY, MethodSettings

MIN_ROWS = 2

_BASELINES = {"mlknn": train_mlknn, "iblr": train_iblr, "bpmll": train_bpmll}


def check_training(labels: Flags, settings: MethodSettings) -> Candidates | None:
    """Quickly refuse what cannot be trained on the (N, K) labels, and list the ensembles to try."""
    if len(labels) < MIN_ROWS:
        raise InvalidInputError(f"Training needs at least {MIN_ROWS} rows, not {len(labels)}.")
    return list_candidates(labels, settings) if settings.method in ENSEMBLES else None


def train(
    features: sparse.csr_array,
    labels: Flags,
    names: list[str],
    settings: MethodSettings,
    threads: Threads = ONE_THREAD,
) -> Fit:
    """Train on (N, d) features and (N, K) labels."""
    return _train(features, labels, names, settings, threads, judge=False)[0]


def train_and_judge(
    features: sparse.csr_array,
    labels: Flags,
    names: list[str],
    settings: MethodSettings,
    threads: Threads = ONE_THREAD,
) -> tuple[Fit, Verdicts | None]:
    """There are no verdicts if no row can be spared."""
    return _train(features, labels, names, settings, threads, judge=True)


def _train(
    features: sparse.csr_array,
    labels: Flags,
    names: list[str],
    settings: MethodSettings,
    threads: Threads,
    *,
    judge: bool,
) -> tuple[Fit, Verdicts | None]:
    settings = replace(settings, seed=seed_or_new(settings.seed))
    needs_folds = (judge or settings.has_own_goal) and not settings.has_probabilities
    fit = _fit(features, labels, settings, threads.stage(0, 40 if needs_folds else 95))
    model, held_out, judged = fit.model, fit.held_out, None
    if needs_folds and len(labels) > MIN_ROWS:
        held_out = _cross_validate(features, labels, settings, fit, threads.stage(40, 95))
    if held_out:
        model = finished(fit.model, held_out.scores, labels[held_out.rows], settings)
        judged = verdicts(fit.model, held_out, labels, settings) if judge else None
    reported = {"method": settings.method, **fit.settings, **_decision(model, settings)}
    notices = [*fit.notices, *_notices(labels, names, settings)]
    return Fit(model, reported | {"seed": settings.seed}, notices), judged


def _fit(
    features: sparse.csr_array, labels: Flags, settings: MethodSettings, threads: Threads
) -> Fit:
    if candidates := check_training(labels, settings):
        return train_ensemble(features, labels, candidates, threads)
    return _BASELINES[settings.method](
        features, labels, np.random.default_rng(settings.seed), threads
    )


def _cross_validate(
    features: sparse.csr_array, labels: Flags, settings: MethodSettings, fit: Fit, threads: Threads
) -> HeldOut:
    """The folds take the settings that were chosen, and do not search again."""
    searched = (name for name, methods in TAKEN_BY.items() if settings.method in methods)
    chosen = replace(settings, **{name: fit.settings[name] for name in searched})

    def refit(fold_features: sparse.csr_array, fold_labels: Flags) -> Model:
        return _fit(fold_features, fold_labels, chosen, Threads(threads.count)).model

    rng = np.random.default_rng(settings.seed)
    return cross_validate(refit, features, labels, rng, threads.progress)


def _decision(model: Model, settings: MethodSettings) -> dict[str, object]:
    reported: dict[str, object] = {"objective": settings.objective}
    if settings.min_precision is not None:
        reported = {"min_precision": settings.min_precision}
    if settings.method in ENSEMBLES:
        reported["score_threshold"] = model.decide.threshold
        reported["always_top_label"] = model.decide.always_top
    return reported


def _notices(labels: Flags, names: list[str], settings: MethodSettings) -> Iterator[Notice]:
    if settings.method not in ENSEMBLES and settings.preset != "auto":
        message = f"{settings.method} has one form only, so the preset made no difference."
        yield Notice("preset-unused", message)
    for word, constant in (("never", ~labels.any(axis=0)), ("always", labels.all(axis=0))):
        if constant.any():
            found = listing([names[j] for j in np.flatnonzero(constant)], most=30)
            message = f"These labels are {word} present, so they are {word} predicted: {found}."
            yield Notice("constant-labels", message, "warning")
